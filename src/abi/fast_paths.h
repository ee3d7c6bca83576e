// Whatever rests on an undocumented part of TSan, and is off where that part cannot be verified.
// The run record and `archer doctor` show each row that the library has given a state.
#pragma once

enum fast_path {
  FAST_PATH_SERIAL_CLONES,
  FAST_PATH_FOOTPRINTS,
  FAST_PATH_FAR_RACES,
  FAST_PATH_RECHECK,
  FAST_PATH_SIGNALS,
  FAST_PATH_ALLOCATOR,
  FAST_PATH_DEEP_CALLS,
  FAST_PATH_COUNT,
};

struct fast_path_row {
  const char *id;   // A run record names the path by this, so it must not change.
  const char *loss; // What the user loses while it is off.
};

static inline const struct fast_path_row *fast_path_row(enum fast_path path) {
  static const struct fast_path_row rows[FAST_PATH_COUNT] = {
      [FAST_PATH_SERIAL_CLONES] = {"serial-clones", "serial code runs as slowly as parallel code"},
      [FAST_PATH_FOOTPRINTS] = {"footprints",
                                "the sanitizer checks each access, which is several times slower"},
      [FAST_PATH_FAR_RACES] = {"far-races", "a race whose accesses lie far apart can be missed"},
      [FAST_PATH_RECHECK] = {"recheck", "a reported race can hide a later one at its address"},
      [FAST_PATH_SIGNALS] = {"signals", "no signal handler runs during a loop without calls"},
      [FAST_PATH_ALLOCATOR] = {"allocator", "a failed allocation ends the program, and so does "
                                            "aligned_alloc of an uneven size"},
      [FAST_PATH_DEEP_CALLS] = {"deep-calls", "recursion of more than 65,536 calls crashes"},
  };
  return &rows[path];
}
