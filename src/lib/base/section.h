/* Tables that the linker puts together from the entries of all files. Unlike constructors, they are
   whole before any code runs. */
#pragma once

#if __has_attribute(retain)
#define SECTION_RETAINED retain,
#else
#define SECTION_RETAINED
#endif

/* The alignment keeps the compiler from padding large entries. */
#define SECTION_ENTRY(name)                                                                        \
  __attribute__((used, SECTION_RETAINED section(#name), aligned(sizeof(void *))))

// NOLINTBEGIN(bugprone-macro-parentheses): types and declarators take none
#define SECTION_DECLARE(type, name)                                                                \
  extern __attribute__((visibility("hidden"))) type __start_##name[], __stop_##name[]

#define SECTION_EACH(type, entry, name)                                                            \
  for (type *entry = __start_##name; entry < __stop_##name; entry++)
// NOLINTEND(bugprone-macro-parentheses)
