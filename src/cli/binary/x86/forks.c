// A call's own line is a weak guide to its directive: gcc's is often a neighbour's, and a call that
// clang made of two has none. The body that is passed starts at the directive's line under both.
#include "binary/binary.h"

enum { RDX = 2, RSI = 6, RDI = 7, NO_REGISTER = -1 };
// In bytes: how far the setting up of a call's arguments may stretch.
enum { ARGUMENT_SPAN = 96 };

static const struct entry_point {
  const char *prefix;
  const char *kind; // NULL if it starts nothing that a run record names.
  int body_register;
} entry_points[] = {
    {"__kmpc_fork_call", "parallel", RDX},
    {"__kmpc_serialized_parallel", "parallel", NO_REGISTER},
    {"__kmpc_fork_teams", "teams", RDX},
    {"GOMP_parallel_end", NULL, NO_REGISTER},
    {"GOMP_parallel", "parallel", RDI},
    {"GOMP_teams_reg", "teams", RDI},
    {"GOMP_target_ext", NULL, RSI},
    {"GOMP_taskloop", "task", RDI},
    {"GOMP_task_", NULL, NO_REGISTER},
    {"GOMP_taskgroup", NULL, NO_REGISTER},
    {"GOMP_taskwait", NULL, NO_REGISTER},
    {"GOMP_taskyield", NULL, NO_REGISTER},
    {"GOMP_task", "task", RDI},
};

// An instruction that puts the address of an outlined body in a register.
struct load {
  uint64_t address;
  uint64_t end;
  int target_register;
  const struct symbol *body;
  bool claimed;
};

// The function in hand.
struct scan {
  struct binary *binary;
  const struct symbol *function;
  LIST(struct load) loads;
  size_t first_call; // Its first in the list of forks.
};

static const struct entry_point *entry_point_of(const char *callee) {
  ARRAY_EACH (entry, entry_points)
    if (string_after(callee, entry->prefix))
      return entry;
  return NULL;
}

// lea body(%rip), REGISTER or, in a position-dependent executable, mov $body, REGISTER.
static struct load decode_load(const struct binary *binary, uint64_t address) {
  struct load load = {.address = address};
  const unsigned char *bytes = machine_bytes(binary, address - 1, 4 + sizeof(int32_t));
  uint64_t target = 0;
  if (!bytes)
    return load;
  if ((bytes[1] & 0xfb) == 0x48 && bytes[2] == 0x8d && (bytes[3] & 0xc7) == 0x05) {
    load.target_register = (bytes[3] >> 3 & 7) | (bytes[1] & 4) << 1;
    load.end = address + 3 + sizeof(int32_t);
    target = machine_target(binary, address + 2, (char[]){(char)bytes[3], 0});
  } else if ((bytes[1] & 0xf8) == 0xb8) {
    uint32_t immediate;
    memcpy(&immediate, bytes + 2, sizeof immediate);
    load.target_register = (bytes[1] & 7) | (bytes[0] == 0x41) << 3;
    load.end = address + 1 + sizeof immediate;
    target = immediate;
  }
  const struct symbol *body = target ? binary_function_at(binary, target) : NULL;
  if (body && body->start == target && forks_is_body(body))
    load.body = body;
  return load;
}

// The register that a mov at this address copies to `target`, or NO_REGISTER.
static int decode_copy(const struct binary *binary, uint64_t address, int target) {
  const unsigned char *bytes = machine_bytes(binary, address, 3);
  if (!bytes || (bytes[0] & 0xfb) != 0x48 || bytes[1] != 0x89 || (bytes[2] & 0xc7) != 0xc0 + target)
    return NO_REGISTER;
  return (bytes[2] >> 3 & 7) | (bytes[0] & 4) << 1;
}

static struct load *last_load(const struct scan *scan, uint64_t before, int target) {
  struct load *found = NULL;
  LIST_EACH (load, scan->loads)
    if (load->address < before && load->target_register == target)
      found = load;
  return found;
}

// Before a loop, the body's address is loaded into another register, and copied for each call.
static struct load *load_for(const struct scan *scan, uint64_t call, int target) {
  struct load *direct = last_load(scan, call, target);
  if (direct && direct->claimed)
    direct = NULL;
  for (uint64_t at = call; call - at < ARGUMENT_SPAN && (!direct || at > direct->address); at--) {
    int source = decode_copy(scan->binary, at, target);
    struct load *copied = source == NO_REGISTER ? NULL : last_load(scan, at, source);
    if (copied)
      return copied;
  }
  return direct;
}

static void add_body(struct binary *binary, struct fork *fork, const struct symbol *body) {
  struct place place = binary_entry_place(binary, body);
  if (place.line &&
      !LIST_FIND(known, fork->places, known->file == place.file && known->line == place.line))
    *LIST_ADD(fork->places) = place;
}

// The target of a jump at this address, or 0.
static uint64_t decode_jump(const struct binary *binary, uint64_t address) {
  enum { STACK_OPERAND = 0x24 }; // After a byte that is 0x7N, far commoner than such a distance.
  const unsigned char *bytes = machine_bytes(binary, address, 2);
  if (!bytes)
    return 0;
  bool is_branch = bytes[0] >> 4 == 7 && (int8_t)bytes[1] > 0 && bytes[1] != STACK_OPERAND;
  if (bytes[0] == 0xeb || is_branch)
    return address + 2 + (uint64_t)(int8_t)bytes[1];
  if (bytes[0] == 0x0f && bytes[1] >> 4 == 8)
    return machine_target(binary, address + 1, (char[]){(char)bytes[1], 0});
  return machine_target(binary, address, "\xe9");
}

// The return address of the first call from here on, or 0 if none is near.
static uint64_t next_return(const struct binary *binary, uint64_t from) {
  struct call call = {.from = from};
  return machine_next_call(binary, &call, from + ARGUMENT_SPAN) ? call.end : 0;
}

// Whether a jump carries one of gcc's bodies to a call, past the load of that call's own.
static bool jumps_to(const struct scan *scan, const struct load *load, uint64_t call) {
  const struct load *own = last_load(scan, call, RDI);
  if (load->target_register != RDI || load == own)
    return false;
  uint64_t end = next_return(scan->binary, load->address);
  for (uint64_t at = load->end; at < (end ? end : load->end + ARGUMENT_SPAN); at++) {
    uint64_t target = decode_jump(scan->binary, at);
    if (call - target < ARGUMENT_SPAN && (!own || target >= own->end) &&
        next_return(scan->binary, target) == call)
      return true;
  }
  return false;
}

// Adds the other bodies of each call that the compiler made of several.
static void finish_function(struct scan *scan) {
  for (; scan->first_call < scan->binary->forks.count; scan->first_call++) {
    struct fork *fork = &scan->binary->forks.items[scan->first_call];
    struct place call = binary_place(scan->binary, fork->start);
    LIST_EACH (load, scan->loads)
      if (string_has(load->body->name, "._omp_fn.") ? jumps_to(scan, load, fork->end)
                                                    : !load->claimed && !call.line)
        add_body(scan->binary, fork, load->body);
    if (!fork->places.count)
      *LIST_ADD(fork->places) = call;
  }
  LIST_FREE(scan->loads);
}

static void add_call(struct scan *scan, const struct call *call, const struct entry_point *entry) {
  struct binary *binary = scan->binary;
  struct load *load = entry->body_register == NO_REGISTER
                          ? NULL
                          : load_for(scan, call->start, entry->body_register);
  if (load)
    load->claimed = true;
  if (!entry->kind)
    return;
  struct fork *fork = LIST_ADD(binary->forks);
  *fork = (struct fork){call->end - 1, call->end, entry->kind,
                        .instrumented = instrumentation_covers(binary, call->start)};
  // clang's line, where it has one, is surer than our decoding.
  if (load && (string_after(call->callee, "GOMP_") || !binary_place(binary, fork->start).line))
    add_body(binary, fork, load->body);
}

static void decode_forks(struct binary *binary) {
  struct scan scan = {.binary = binary, .first_call = binary->forks.count};
  for (struct call call = {0}; machine_next_call(binary, &call, UINT64_MAX);) {
    const struct entry_point *entry = entry_point_of(call.callee);
    const struct symbol *function = entry ? binary_function_at(binary, call.start) : NULL;
    // Without symbols, only the plugin's records tell which calls are in its code.
    if (!entry || (function ? function->has_plugin : forks_find(binary, call.end) != NULL) ||
        (function && string_starts_any(function->name, STRING_ARRAY("__kmp", "GOMP_"))))
      continue;
    if (function != scan.function) {
      finish_function(&scan);
      scan.function = function;
      for (uint64_t at = 0; function && at < function->size; at++) {
        struct load load = decode_load(binary, function->start + at);
        if (load.body)
          *LIST_ADD(scan.loads) = load;
      }
    }
    add_call(&scan, &call, entry);
  }
  finish_function(&scan);
}

void forks_read(struct binary *binary) {
  static const char *const starters[] = {"__kmpc_fork_",  "__kmpc_serialized_parallel",
                                         "GOMP_parallel", "GOMP_teams_reg",
                                         "GOMP_task",     NULL};
  if (binary->has_read_forks)
    return;
  binary->has_read_forks = true;
  // A runtime that is linked in statically defines them; libomp.so does too, and has no regions.
  if (!binary_imports(binary, starters) &&
      !(binary->instrumented && binary_defines(binary, starters)))
    return;
  decode_forks(binary);
  bool has_only_plugin_bodies =
      LIST_FIND(body, binary->functions, forks_is_body(body)) &&
      !LIST_FIND(body, binary->functions, forks_is_body(body) && !body->has_plugin);
  binary->has_other_forks = !binary->decodable && !has_only_plugin_bodies;
}

const struct fork *forks_find(struct binary *binary, uint64_t return_address) {
  forks_read(binary);
  return LIST_FIND(fork, binary->forks,
                   fork->start < return_address && return_address <= fork->end);
}
