/* libc is not instrumented, so TSan sees neither the state that some of its functions share nor the
   locks with which it guards other state. */
#include "model/thread.h"
#include "sanitizer/hook.h"

#include <search.h>

/* Each of these functions takes at most six words and a double. */
#define PARAMETERS (void *a, void *b, void *c, void *d, void *e, void *f, double x)
#define ARGUMENTS (a, b, c, d, e, f, x)

/* TSan may not know a thread that we do not, and then must not be called. */
#define LIBC_HOOK(result, name, access)                                                            \
  HOOK(HOOK_LIBC, result, name, PARAMETERS) {                                                      \
    if (!__archer_this_thread)                                                                     \
      return real_##name ARGUMENTS;                                                                \
    const struct call call = {hooks_intercepted(&entry_##name) ? NULL                              \
                                                               : __builtin_return_address(0),      \
                              (const char *)(uintptr_t)real_##name + 1};                           \
    (void)call;                                                                                    \
    access;                                                                                        \
    tsan_ignore_begin();                                                                           \
    result value = real_##name ARGUMENTS;                                                          \
    tsan_ignore_end();                                                                             \
    return value;                                                                                  \
  }

struct call {
  const void *caller; /* NULL if TSan has it on its stack already */
  const void *callee;
};

static void touch(struct call call, uint64_t *state, bool writes) {
  tsan_push_frame(call.caller);
  tsan_access_word(state, writes, call.callee);
  tsan_pop_frame(call.caller);
}

/* The functions that glibc's manual marks "MT-Unsafe race:". A call writes a variable that stands
   for their state, and whose name the archer command reads in the report. TSan itself knows of
   lgamma's signgam. */
#define STATE(name) __attribute__((visibility("default"))) uint64_t archer_state_of_##name
#define SHARES(state, result, name)                                                                \
  LIBC_HOOK(result, name, touch(call, &archer_state_of_##state, true))
#define OWNS(name)                                                                                 \
  STATE(name);                                                                                     \
  SHARES(name, void *, name)

// clang-format off
OWNS(strtok)
OWNS(localtime) SHARES(localtime, void *, gmtime) SHARES(localtime, void *, ctime)
OWNS(asctime)
STATE(drand48); SHARES(drand48, double, drand48)
SHARES(drand48, void *, lrand48) SHARES(drand48, void *, mrand48) SHARES(drand48, void *, srand48)
SHARES(drand48, void *, seed48) SHARES(drand48, void *, lcong48)
OWNS(ecvt) OWNS(fcvt) OWNS(l64a)
OWNS(getopt) SHARES(getopt, void *, getopt_long) SHARES(getopt, void *, getopt_long_only)
OWNS(getpwnam) OWNS(getpwuid) OWNS(getpwent) OWNS(getgrnam) OWNS(getgrgid) OWNS(getgrent)
OWNS(gethostbyname) OWNS(gethostbyaddr) OWNS(getservbyname) OWNS(getservbyport)
OWNS(getprotobyname) OWNS(getprotobynumber) OWNS(getmntent)
OWNS(getlogin) OWNS(ttyname) OWNS(ptsname) OWNS(getdate)
STATE(hsearch); SHARES(hsearch, void *, hcreate) SHARES(hsearch, void *, hdestroy)
LIBC_HOOK(void *, hsearch, touch(call, &archer_state_of_hsearch, (int)(uintptr_t)c != FIND))
STATE(tmpnam);
LIBC_HOOK(void *, tmpnam, a ? (void)0 : touch(call, &archer_state_of_tmpnam, true))

/* These lock the time zone, and TSan would see only its strings being made and freed. */
#define LOCKS(name) LIBC_HOOK(void *, name, )
LOCKS(tzset) LOCKS(mktime) LOCKS(timelocal) LOCKS(timegm) LOCKS(localtime_r) LOCKS(gmtime_r)
LOCKS(ctime_r) LOCKS(strftime) LOCKS(strftime_l) LOCKS(__strftime_l) LOCKS(wcsftime)
LOCKS(__wcsftime_l) LOCKS(strptime)
    // clang-format on
