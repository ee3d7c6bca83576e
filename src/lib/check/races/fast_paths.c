// Tells which fast paths are on: all in the run record, and under verbose=1 those that are off.
#include "model/feature.h"

_Atomic enum fast_path_state fast_paths[FAST_PATH_COUNT];

static void write_paths(FILE *file) {
  for (enum fast_path path = 0; path < FAST_PATH_COUNT; path++) {
    const struct fast_path_row *row = fast_path_row(path);
    if (fast_paths[path] == FAST_PATH_ON)
      fprintf(file, "fast-path %s on\n", row->id);
    else if (fast_paths[path] == FAST_PATH_OFF)
      fprintf(file, "fast-path %s off %s\n", row->id, row->loss);
  }
}
RECORD_WRITER(write_paths);

ON(process_exit, void) {
  for (enum fast_path path = 0; options.verbose && path < FAST_PATH_COUNT; path++)
    if (fast_paths[path] == FAST_PATH_OFF)
      log_line("%s is off, so %s", fast_path_row(path)->id, fast_path_row(path)->loss);
}
