// The variables whose lives the library is told of, in unoptimized code.
#pragma once

#include "describe/constructs.h"
#include "describe/marks.h"

namespace archer {

// flang counts the elements of a variable in 64 bits, and not those of its own slots.
inline bool isTemporary(const AllocaInst &slot) {
  return !slot.getArraySize()->getType()->isIntegerTy(64);
}

struct PrivateCopy {
  Declaration variable;
  unsigned line; // Of its directive.
};

// A task's are left out if its creator initializes them.
SmallVector<PrivateCopy> privateCopiesIn(Function &function, const Constructs &constructs);

// Emits a mark with the variable's address and size wherever its life begins.
void markBirth(const Declaration &variable, mark_kind kind, unsigned line);

// The calls by which flang allocates a private copy of an allocatable.
SmallVector<CallInst *> allocationsOf(const Declaration &variable);

} // namespace archer
