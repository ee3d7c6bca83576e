#include "base/base.h"

#include <dirent.h>
#include <fnmatch.h>
#include <ftw.h>

const char *path_name(const char *path) {
  const char *slash = path ? strrchr(path, '/') : NULL;
  return slash ? slash + 1 : path;
}

const char *path_folder(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash)
    return string_keep(".");
  return string_slice(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_join(const char *folder, const char *name) {
  return string_format("%s%s%s", folder, string_ends(folder, "/") ? "" : "/", name);
}

const char *path_resolve(const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? string_keep(resolved) : NULL;
}

const char *path_read_link(const char *path) {
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  return length < 0 ? NULL : string_slice(target, length);
}

const char *path_below(const char *folder, const char *path) {
  return string_after(string_after(path, folder), "/");
}

mode_t path_mode(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_mode : 0;
}

bool path_is_folder(const char *path) {
  return S_ISDIR(path_mode(path));
}

bool path_is_file(const char *path) {
  return S_ISREG(path_mode(path));
}

mode_t path_without_umask(mode_t mode) {
  mode_t mask = umask(0);
  umask(mask);
  return mode & ~mask;
}

static bool is_program(const char *path) {
  return path_is_file(path) && access(path, X_OK) == 0;
}

const char *path_find_program(const char *name) {
  if (strchr(name, '/'))
    return is_program(name) ? string_keep(name) : NULL;
  const char *search = getenv("PATH");
  SCOPED char *folders = memory_check(strdup(search ? search : "/bin:/usr/bin"));
  for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
    const char *path = path_join(*folder ? folder : ".", name);
    if (is_program(path))
      return path;
  }
  return NULL;
}

bool path_list(const char *folder, string_list *names) {
  SCOPED struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, versionsort);
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.')
      *LIST_ADD(*names) = string_keep(entries[i]->d_name);
    free(entries[i]);
  }
  return count >= 0;
}

string_list path_matches(const char *folder, const char *pattern) {
  SCOPED string_list names = {0};
  string_list paths = {0};
  path_list(folder, &names);
  LIST_EACH (name, names)
    if (fnmatch(pattern, *name, 0) == 0)
      *LIST_ADD(paths) = path_join(folder, *name);
  return paths;
}

bool path_read(const char *path, size_t limit, struct text *contents) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  char block[BUFSIZ];
  ssize_t size = 0;
  text_add(contents, "");
  while (contents->length <= limit && (size = read(file, block, sizeof block)) > 0)
    text_add_bytes(contents, block, size);
  int error = contents->length > limit ? EFBIG : size < 0 ? errno : 0;
  close(file);
  errno = error;
  return !error;
}

const char *path_text(const char *path, size_t limit) {
  struct text start = {0};
  path_read(path, limit, &start);
  return text_finish(&start);
}

bool path_make_folders(const char *path) {
  if (mkdir(path, 0777) == 0 || errno == EEXIST)
    return true;
  const char *parent = path_folder(path);
  return errno == ENOENT && !string_is(parent, path) && path_make_folders(parent) &&
         (mkdir(path, 0777) == 0 || errno == EEXIST);
}

const char *path_scratch_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && path_is_folder(folder) ? folder : "/tmp";
}

const char *path_user_folder(const char *variable, const char *usual) {
  const char *chosen = getenv(variable), *home = getenv("HOME");
  if (!string_after(chosen, "/") && !string_after(home, "/"))
    return NULL;
  const char *folder =
      path_join(string_after(chosen, "/") ? chosen : path_join(home, usual), "archer");
  return path_make_folders(folder) && access(folder, W_OK) == 0 ? folder : NULL;
}

const char *path_make_unique_folder(const char *parent, const char *prefix) {
  SCOPED char *name = memory_check(strdup(string_format("%s/%s-XXXXXX", parent, prefix)));
  const char *made = path_make_folders(parent) && mkdtemp(name) ? path_resolve(name) : NULL;
  if (!made)
    message_print("cannot write in the folder %s: %m", parent);
  return made;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

void path_remove_tree(const char *path) {
  nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
