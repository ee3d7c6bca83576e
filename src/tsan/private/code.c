#include "tsan/private/runtimes.h"

#include <unwind.h>

#pragma weak _Unwind_FindEnclosingFunction

#if defined(__x86_64__)
enum { CAN_DECODE = true };
#else
enum { CAN_DECODE = false };
#endif

enum { CALL = 0xe8, JUMP = 0xe9, LEA = 0x8d, OPERAND = sizeof(int32_t) };

typedef int32_t __attribute__((aligned(1), may_alias)) operand;

static unsigned char *code_start, *code_end;

void code_choose_extent(void) {
  // All of the runtime's code lies within reach of any of it, however large the executable. Its
  // operators `new` have no name of its own, and so may lie just outside what symbols show.
  enum { REACH = 1 << 20, OPERATORS = 1 << 14 };
  uintptr_t inside = (uintptr_t)tsan_runtime_address();
  uintptr_t start =
      sanitizer.code_start ? (uintptr_t)sanitizer.code_start - OPERATORS : inside - REACH;
  uintptr_t end = sanitizer.code_end ? (uintptr_t)sanitizer.code_end + OPERATORS : inside + REACH;
  struct dl_phdr_info runtime = module_info_at(tsan_runtime_address());
  for (int i = 0; i < runtime.dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &runtime.dlpi_phdr[i];
    uintptr_t low = runtime.dlpi_addr + segment->p_vaddr, high = low + segment->p_memsz;
    if (segment->p_type == PT_LOAD && low <= inside && inside < high) {
      code_start = (unsigned char *)(start > low ? start : low);
      code_end = (unsigned char *)(end < high ? end : high);
    }
  }
}

static const unsigned char *find_text(const char *text) {
  struct dl_phdr_info runtime = module_info_at(tsan_runtime_address());
  char whole[64];
  size_t size = snprintf(whole, sizeof whole, "(%s", text) + 1;
  const unsigned char *found = NULL;
  // Backwards, since the texts come after the code, and the symbols' names before it.
  for (int i = runtime.dlpi_phnum; !found && i-- > 0;) {
    const ElfW(Phdr) *segment = &runtime.dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
      found = libc.memmem((void *)(runtime.dlpi_addr + segment->p_vaddr), segment->p_filesz, whole,
                          size);
  }
  return found;
}

bool code_has_check(const char *text) {
  return find_text(text);
}

// Where an operand that ends its instruction points.
static const unsigned char *target_of(const unsigned char *at) {
  return at + OPERAND + *(const operand *)at;
}

// The operand of the next call or jump to `function` that starts at `from` or later, or NULL.
static unsigned char *next_use(unsigned char *from, const void *function) {
  for (unsigned char *at = from, *end = code_end - OPERAND; at < end; at++)
    if (target_of(at + 1) == function && (*at == CALL || *at == JUMP))
      return at + 1;
  return NULL;
}

void *code_function_with_check(const char *text) {
  const unsigned char *string =
      CAN_DECODE && _Unwind_FindEnclosingFunction ? find_text(text) : NULL;
  unsigned char *found = NULL, *at = code_start;
  for (; string && at + 2 + OPERAND <= code_end; at++) {
    if (target_of(at + 2) != string || *at != LEA)
      continue;
    unsigned char *function = _Unwind_FindEnclosingFunction(at + 1);
    if (found && function != found)
      return NULL;
    found = function;
  }
  // What is only jumped to is a cold part of a function.
  for (at = code_start; found && (at = next_use(at, found));)
    if (at[-1] == CALL)
      return found;
  return NULL;
}

static bool is_near(uintptr_t address) {
  return address - (uintptr_t)code_start + INT32_MAX / 2 < INT32_MAX;
}

// The code stays executable, since other threads may be in it.
static bool set_writable(void *start, void *end, bool writable) {
  char *page = (char *)((uintptr_t)start & -(uintptr_t)PAGE_BYTES);
  return !mprotect(page, (char *)end - page, PROT_READ | PROT_EXEC | (writable ? PROT_WRITE : 0));
}

static void *map_page_nearby(void) {
  const struct module *module = module_of(code_start);
  for (uintptr_t distance = PAGE_BYTES; module && distance < INT32_MAX / 2; distance *= 2) {
    void *page = (void *)syscall(SYS_mmap, module->start - distance, (long)PAGE_BYTES,
                                 (long)PROT_NONE, (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);
    if (page != MAP_FAILED && is_near((uintptr_t)page))
      return page;
    if (page != MAP_FAILED)
      pages_put(page, PAGE_BYTES);
  }
  return NULL;
}

// An address that a call in the runtime can reach, and that leads to `wrapper`, or 0.
static uintptr_t within_reach(uintptr_t wrapper) {
  enum { MOST_JUMPS = 32 };
  static size_t used;
  static const uint64_t JUMP_THROUGH_NEXT_WORD = 0x225ff; // jmp *2(%rip)
  static struct {
    uint64_t instruction, target;
  } *jumps;
  if (is_near(wrapper))
    return wrapper;
  jumps = jumps ? jumps : map_page_nearby();
  if (!jumps || used == MOST_JUMPS || !set_writable(jumps, jumps + MOST_JUMPS, true))
    return 0;
  jumps[used].instruction = JUMP_THROUGH_NEXT_WORD;
  jumps[used].target = wrapper;
  set_writable(jumps, jumps + MOST_JUMPS, false);
  return (uintptr_t)&jumps[used++];
}

bool code_redirect(const void *function, uintptr_t wrapper) {
  unsigned char *at = CAN_DECODE && function ? next_use(code_start, function) : NULL;
  uintptr_t target = at ? within_reach(wrapper) : 0;
  if (!target || !set_writable(code_start, code_end, true))
    return false;
  for (; at; at = next_use(at, function))
    *(volatile operand *)at = (int32_t)(target - (uintptr_t)(at + OPERAND));
  set_writable(code_start, code_end, false);
  return true;
}
