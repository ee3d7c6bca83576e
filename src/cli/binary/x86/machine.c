#include "binary/binary.h"

const unsigned char *machine_bytes(const struct binary *binary, uint64_t address, size_t size) {
  LIST_EACH (code, binary->code) {
    uint64_t at = address - code->start;
    if (at < code->size && code->size - at >= size)
      return code->bytes + at;
  }
  return NULL;
}

uint64_t machine_target(const struct binary *binary, uint64_t address, const char *opcode) {
  int32_t distance;
  size_t length = strlen(opcode);
  const unsigned char *bytes = machine_bytes(binary, address, length + sizeof distance);
  if (!bytes || memcmp(bytes, opcode, length) != 0)
    return 0;
  memcpy(&distance, bytes + length, sizeof distance);
  return address + length + sizeof distance + (uint64_t)(int64_t)distance;
}

static const char *import_in(const struct binary *binary, uint64_t slot) {
  return slot ? table_get(&binary->import_by_slot, NUMBER_KEY(slot)) : NULL;
}

static const char *name_of_target(const struct binary *binary, uint64_t target) {
  // A PLT stub: jmp *slot, perhaps after endbr64 and bnd, or after mold's mov to r11d.
  static const struct {
    size_t skipped;
    const char *opcode;
  } stubs[] = {{0, "\xff\x25"},
               {0, "\xf3\x0f\x1e\xfa\xff\x25"},
               {0, "\xf3\x0f\x1e\xfa\xf2\xff\x25"},
               {6, "\xff\x25"},
               {10, "\xff\x25"}};
  if (!machine_bytes(binary, target, 1))
    return NULL;
  const struct symbol *function = binary_function_at(binary, target);
  if (function && !string_has(function->name, "$plt"))
    return function->start == target ? function->name : NULL;
  const char *name = NULL;
  for (size_t i = 0; !name && i < COUNT_OF(stubs); i++)
    name = import_in(binary, machine_target(binary, target + stubs[i].skipped, stubs[i].opcode));
  return name;
}

bool machine_next_call(const struct binary *binary, struct call *call, uint64_t limit) {
  LIST_EACH (code, binary->code)
    for (uint64_t at = MAX(call->from, code->start); at < limit && at - code->start < code->size;
         at++) {
      unsigned char first = code->bytes[at - code->start];
      // Bytes that only look like a call may overlap a real one, so none is skipped whole.
      if (first == 0xe8)
        *call = (struct call){at + 1, at, at + 5,
                              name_of_target(binary, machine_target(binary, at, "\xe8"))};
      else if (first == 0xff)
        *call = (struct call){at + 1, at, at + 6,
                              import_in(binary, machine_target(binary, at, "\xff\x15"))};
      if (call->from > at && call->callee)
        return true;
    }
  return false;
}
