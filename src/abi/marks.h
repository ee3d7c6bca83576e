// A mark is a point in the program at which the plugin's code tells the library something other than
// an access. Its site is a writable variable, which begins with a `struct mark_site` and goes on
// with what the compiler knows. The meaning of the address and the two values is the kind's.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum mark_kind {
  MARK_KERNEL,      // a `struct kernel`: code with a loop is about to choose its clone
  MARK_SIMD_LOOP,   // a `struct lane_access` with no position: the loop begins
  MARK_LANE_ACCESS, // a `struct lane_access`: the address, the iteration, and the function's frame
  MARK_ITERATION,   // a `struct iteration_mark`: its number; the answer is whether to mark it
  MARK_ITERATION_ACCESS, // a `struct iteration_mark`: the address and the size
  MARK_MAPPING, // a `struct iteration_mark` with one bit: the value; see the plugin's uniformity.h
  MARK_THREAD_LOCAL, // a function that uses a thread-local variable begins
  // Each of the rest is a `struct variable_mark`.
  MARK_PRIVATE_COPY,        // its address and size, as its life begins; the library fills it
  MARK_LOCAL_TABLE,         // the same, for an array that is not to be filled
  MARK_PATTERN_READ,        // the address of a read that has found UNSET_PATTERN
  MARK_PATTERN_WRITTEN,     // the address to which the program itself has written that value
  MARK_TABLE_ACCESS,        // the address, the table's size or 0, and the table's start
  MARK_THREADPRIVATE_READ,  // the address, the size, and the start of the thread's copy
  MARK_THREADPRIVATE_WRITE, // a function begins that may write the variable
  MARK_KINDS,
};

struct mark_site {
  uint8_t kind;
  uint8_t is_silenced; // set by the library; the site then costs one test
};

// The counts begin as zeros, and are the library's.
struct kernel {
  struct mark_site site;
  uint16_t visits;
  uint32_t latest_interval;
};

// No processor has more lanes, so a `simd` loop with no `safelen` is held to this one.
enum { LANES_MOST = 64 };

// Memory between the stack pointer and the frame is private to a lane.
struct lane_access {
  struct mark_site site;
  uint16_t position; // in the text of the body, from 1
  uint32_t loop;     // a hash that tells it from other loops
  uint8_t safe_length;
  bool writes;
};

enum { MAPPINGS_MOST = 64 };

struct iteration_mark {
  struct mark_site site;
  bool has_chunks, has_constant_count; // of the loop
  bool writes;
  uint64_t mappings;
};

// What unset memory is filled with. It is a NaN as a float and, twice over, as a double; it is no
// address; and as a loop's bound it is negative.
#define UNSET_PATTERN UINT64_C(0xfffda5c3fffda5c3)

struct variable_mark {
  struct mark_site site;
  uint16_t visits; // the library's
  // For a read, whether the pattern cannot be there by chance. For an access to a table, whether that
  // is a local one. For a threadprivate variable, a hash of its symbol.
  uint32_t fact;
  char name[64];
};
