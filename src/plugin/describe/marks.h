// Marks tell the library what is not an access; see abi/marks.h. They are placed before the
// optimizer runs, as calls that touch none of the program's memory, and become real at the end.
#pragma once

#include "llvm.h"

#include "abi/marks.h"

namespace archer {

enum class MarkRole {
  // The library only takes note. The mark is left out of unchecked clones, and checks move past it.
  Passive,
  // The same, but the library may write to the object at the address.
  Filling,
  // The library may answer, or change how the thread is checked. The mark is made in unchecked code
  // too, and divides the code around it as a synchronization does, so it must not be in a hot loop.
  Active,
};

// `known` is the start of the site's variable: a `struct mark_site`, and what its kind adds. Each of
// `address`, `value` (an integer) and `other` may be null. The result is the library's 64-bit answer,
// or 0 if there is no library or the site is silenced.
CallInst *addMark(IRBuilder<> &builder, MarkRole role, ArrayRef<uint8_t> known,
                  Value *address = nullptr, Value *value = nullptr, Value *other = nullptr);

template <typename Known> ArrayRef<uint8_t> bytesOf(const Known &known) {
  return {reinterpret_cast<const uint8_t *>(&known), sizeof known};
}

// A passive or filling mark whose site is a `struct variable_mark`.
void addVariableMark(IRBuilder<> &builder, mark_kind kind, StringRef name, uint32_t fact,
                     Value *address, Value *value = nullptr, Value *other = nullptr);

// Emits a block before `before` that runs only the first time in each call of the function, and
// returns its end. The optimizer can peel that off a loop, which it may then still vectorize.
Instruction *onFirstVisit(Instruction *before);

void markNotCaptured(Function &function, unsigned parameter);

bool isMark(const Instruction &instruction);
bool isMark(const Instruction &instruction, mark_kind kind);
bool isPassiveMark(const Instruction &instruction);

} // namespace archer
