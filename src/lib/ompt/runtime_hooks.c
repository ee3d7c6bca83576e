// libomp's calls to libc.
#include "ompt/runtime.h"

// libomp's locks would order the program's threads, and its own data would seem to race.
HOOK_PAST_TSAN(pthread_mutex_init);
HOOK_PAST_TSAN(pthread_mutex_destroy);
HOOK_PAST_TSAN(pthread_mutex_lock);
HOOK_PAST_TSAN(pthread_mutex_trylock);
HOOK_PAST_TSAN(pthread_mutex_unlock);
HOOK_PAST_TSAN(pthread_cond_init);
HOOK_PAST_TSAN(pthread_cond_destroy);
HOOK_PAST_TSAN(pthread_cond_signal);
HOOK_PAST_TSAN(pthread_cond_broadcast);
HOOK_PAST_TSAN(pthread_cond_timedwait);
HOOK_PAST_TSAN(sem_init);
HOOK_PAST_TSAN(sem_post);
HOOK_PAST_TSAN(sem_wait);
HOOK_PAST_TSAN(memset);
HOOK_PAST_TSAN(memmove);
HOOK_PAST_TSAN(strlen);
HOOK_PAST_TSAN(strcmp);
HOOK_PAST_TSAN(strncpy);
// libomp makes this call for each construct, and the interceptor only slows it.
HOOK_PAST_TSAN(__tls_get_addr);

// Its heap blocks stay TSan's, but are made and freed unseen.

#define UNCHECKED_HOOK(result, name, parameters, arguments)                                        \
  HOOK(HOOK_RUNTIME, result, name, parameters) {                                                   \
    tsan_ignore_begin();                                                                           \
    result value = real_##name arguments;                                                          \
    tsan_ignore_end();                                                                             \
    return value;                                                                                  \
  }

UNCHECKED_HOOK(void *, malloc, (size_t size), (size))
UNCHECKED_HOOK(void *, calloc, (size_t count, size_t size), (count, size))
UNCHECKED_HOOK(void *, realloc, (void *block, size_t size), (block, size))
UNCHECKED_HOOK(int, posix_memalign, (void **block, size_t align, size_t size), (block, align, size))

HOOK(HOOK_RUNTIME, void, free, (void *block)) {
  tsan_ignore_begin();
  real_free(block);
  tsan_ignore_end();
}

// This is how libomp makes each task of a taskloop from the pattern.
HOOK(HOOK_RUNTIME_PAST_TSAN, void *, memcpy, (void *to, const void *from, size_t size)) {
  if (fibers_in_use || runtime.has_taskloops)
    tsan_forget(to, size);
  return real_memcpy(to, from, size);
}

// A sleeping thread must stay inside TSan's interceptor, or TSan holds back its signal handlers.
HOOK(HOOK_RUNTIME, int, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex)) {
  int saved_errno = tsan_unseen_begin();
  tsan_mutex_tell(mutex, true);
  int error = real_pthread_cond_wait(condition, mutex);
  tsan_mutex_tell(mutex, false);
  tsan_unseen_end(saved_errno);
  return error;
}

// libomp makes its key each time that it starts.
HOOK(HOOK_RUNTIME, int, pthread_key_create, (pthread_key_t * key, void (*destructor)(void *))) {
  if (status.finalized)
    status_stop(STOP_HARD_PAUSE);
  return real_pthread_key_create(key, destructor);
}

// libomp never joins the leader of its hidden helpers, the one thread made with no attributes.
// TSan would report it as leaked.
HOOK(HOOK_RUNTIME, int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)) {
  int error = real_pthread_create(thread, attributes, run, argument);
  if (!error && !attributes)
    pthread_detach(*thread);
  return error;
}
