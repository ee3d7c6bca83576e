// The folder that holds the journal's copies. It is in the user's home, since a job's scratch
// folder is gone once the job has been killed.
#include "deep/journal.h"

#include <sys/file.h>

static const char *displaced;

static const char *parent_folder(void) {
  const char *folder = path_user_folder("XDG_STATE_HOME", ".local/state");
  // A container's user may have no home.
  return folder ? folder : path_scratch_folder();
}

// The lock lasts as long as its keeper, or the descriptor.
static int lock(const char *store, int flags) {
  int descriptor = open(path_join(store, "lock"), O_RDWR | flags, 0600);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0)
    return descriptor;
  close(descriptor);
  return -1;
}

void store_name_abandoned(void) {
  SCOPED string_list stores = path_matches(parent_folder(), "archer-files-*");
  LIST_EACH (store, stores) {
    int held = lock(*store, 0);
    if (held < 0)
      continue;
    if (path_is_folder(path_join(*store, "before")) || path_is_folder(path_join(*store, "after")))
      message_print("warning: a deep check did not put its program's files back. %s has them as "
                    "they were before and after its first run; take what you need, and remove it",
                    *store);
    close(held);
  }
}

void store_open(void) {
  store_name_abandoned();
  journal.store = path_make_unique_folder(parent_folder(), "archer-files");
  if (journal.store)
    lock(journal.store, O_CREAT);
  else
    journal_give_up("there is no folder for copies of the program's files");
}

bool store_copy(struct version *version, const char *path, const char *part) {
  if (version_copy(version, path, string_format("%s/%s%s", journal.store, part, path)))
    return true;
  journal_give_up(string_format("%s cannot be copied to %s (XDG_STATE_HOME moves that): %m", path,
                                path_folder(journal.store)));
  return false;
}

bool store_displace(struct version *version, const char *path) {
  static long count;
  bool is_copied = store_copy(version, path, string_format("changed/%ld", ++count));
  displaced = is_copied ? path : displaced;
  return is_copied;
}

void store_close(const char *failure) {
  if (failure) {
    message_print("%s; %s has the program's files as they were before and after the first run",
                  failure, journal.store);
  } else if (displaced) {
    path_remove_tree(path_join(journal.store, "before"));
    path_remove_tree(path_join(journal.store, "after"));
    message_print(
        "warning: %s changed during a later run, and is back as the first run left it. If "
        "the change was yours, it is in %s/changed",
        displaced, journal.store);
  } else if (journal.store) {
    path_remove_tree(journal.store);
  }
}
