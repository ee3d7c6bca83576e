#include "launch/watch.h"

#include "base/path.h"
#include "base/string.h"
#include "launch/descendants.h"
#include "model/run.h"

#include <stdalign.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

struct watch watch_start(const char *folder, void (*on_record)(const char *path)) {
  struct watch watch = {folder, on_record, inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  if (watch.descriptor >= 0)
    inotify_add_watch(watch.descriptor, folder, IN_MOVED_TO);
  return watch;
}

void watch_update(const struct watch *watch) {
  alignas(struct inotify_event) char events[4096];
  for (ssize_t size; (size = read(watch->descriptor, events, sizeof events)) > 0;)
    for (const char *at = events; at < events + size;) {
      const struct inotify_event *event = (const void *)at;
      if (event->len && string_ends(event->name, RECORD_SUFFIX))
        watch->on_record(path_join(watch->folder, event->name));
      at += sizeof *event + event->len;
    }
}

bool watch_sees_live_process(const struct watch *watch) {
  string_list names = {0};
  pid_list live = descendants_list();
  bool seen = false;
  path_list(watch->folder, &names);
  // A record is called HOST.PID.START.record.
  LIST_EACH (pid, live) {
    const char *part = string_format(".%d.", *pid);
    LIST_EACH (name, names)
      seen = seen || (string_ends(*name, RECORD_SUFFIX) && strstr(*name, part));
  }
  LIST_FREE(live);
  LIST_FREE(names);
  return seen;
}

void watch_stop(const struct watch *watch) {
  if (watch->descriptor >= 0) {
    watch_update(watch);
    close(watch->descriptor);
  }
}
