// libgfortran takes a lock for each I/O statement, even for a WRITE to a private string. TSan would
// take that to order the threads, and miss every race that has such statements around it. So TSan
// sees neither the locks of these calls nor their accesses, which those locks protect.
#include "model/feature.h"

// The start of libgfortran's st_parameter_dt, which has not changed since gcc 8.
struct statement {
  int32_t flags, unit;
  uintptr_t unused[13];
  char *internal_unit;
  size_t internal_unit_length;
};
enum { HAS_INTERNAL_UNIT = 1 << 14, IS_ASYNCHRONOUS = 1 << 18 };

// What a call does to the program's own memory, which TSan is still to see.
enum { NONE, READS, WRITES, ON_UNIT = 4, ON_STRING = 8 };

STATE(thread, unsigned, calls_of);

// An asynchronous statement is handed to another thread, which only the locks order after the caller.
static bool hide(const struct statement *statement, unsigned effect, void *item, size_t size,
                 const void *site) {
  const struct member *member = thread_member(__archer_this_thread);
  if (!member || member->team->kind == TEAM_ROOT || statement->flags & IS_ASYNCHRONOUS)
    return false;
  if (effect & ON_UNIT && statement->flags & HAS_INTERNAL_UNIT)
    tsan_access(statement->internal_unit, statement->internal_unit_length, effect & WRITES, site);
  else if (effect && !(effect & ON_UNIT))
    tsan_access(item, effect & ON_STRING ? size : (unsigned)size, effect & WRITES, site);
  ++*calls_of(__archer_this_thread);
  tsan_unseen_begin();
  return true;
}

static void show(void) {
  --*calls_of(__archer_this_thread);
  tsan_unseen_end(errno);
}

// No call has more than five arguments, and all are integers or pointers.
#define IO_HOOK(name, effect)                                                                      \
  HOOK(HOOK_PROGRAM, void, _gfortran_##name,                                                       \
       (struct statement * statement, void *item, size_t size, size_t other, size_t last)) {       \
    bool is_hidden = hide(statement, effect, item, size, __builtin_return_address(0));             \
    real__gfortran_##name(statement, item, size, other, last);                                     \
    if (is_hidden)                                                                                 \
      show();                                                                                      \
  }

#define TRANSFER_HOOKS(type, kind)                                                                 \
  IO_HOOK(transfer_##type, WRITES | (kind))                                                        \
  IO_HOOK(transfer_##type##_write, READS | (kind))

IO_HOOK(st_read, READS | ON_UNIT)
IO_HOOK(st_write, WRITES | ON_UNIT)
IO_HOOK(st_read_done, NONE)
IO_HOOK(st_write_done, NONE)
IO_HOOK(transfer_derived, NONE)
IO_HOOK(transfer_array, NONE)
IO_HOOK(transfer_array_write, NONE)
TRANSFER_HOOKS(integer, 0)
TRANSFER_HOOKS(logical, 0)
TRANSFER_HOOKS(real, 0)
TRANSFER_HOOKS(real128, 0)
TRANSFER_HOOKS(complex, 0)
TRANSFER_HOOKS(complex128, 0)
TRANSFER_HOOKS(character, ON_STRING)
TRANSFER_HOOKS(character_wide, ON_STRING)

// An I/O error exits from within the call, and TSan fails a thread that ends while it is ignored.
ON(thread_exiting, struct thread *thread) {
  while (*calls_of(thread))
    show();
}
