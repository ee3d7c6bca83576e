// Lets an ordinary Python load instrumented extensions, by way of sitecustomize.py.
#include "launch/launch.h"

#define HOOK_FOLDER "python"

EMBED(python_hook, "launch/sitecustomize.py");
__attribute__((visibility("hidden"))) extern const char python_hook[];

const char *python_install_hook(const char *run_folder) {
  const char *folder = path_join(run_folder, HOOK_FOLDER);
  bool made = path_make_folders(folder) && symlink(locate_self(), path_join(folder, "archer")) == 0;
  return made && output_file_write(path_join(folder, "sitecustomize.py"), python_hook) ? folder
                                                                                       : NULL;
}

bool python_is_worker(const char *run_folder, const struct process *process) {
  return process->host && path_is_file(string_format("%s/" HOOK_FOLDER "/worker.%s.%ld", run_folder,
                                                     process->host, process->pid));
}
