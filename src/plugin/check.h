// A request that TSan check some memory. The transformations pass lists of these to each other, and
// only the last turns them into calls.
#pragma once

#include "llvm.h"

namespace archer {

// The calling thread's view, as it is at one point of the code; see abi/link.h.
struct View {
  Value *isChecked, *slots, *slotMask;
};

// `count` pieces of `size` bytes, `stride` bytes apart. All three are 64-bit integers.
struct Check {
  Instruction *before;
  DebugLoc location;
  Value *address, *size, *count, *stride;
  Align alignment;
  bool writes;
  View view = {}; // That which chose the checked version of the code; zeros if it has no other.
  bool dropped = false;

  bool isOnePiece() const {
    auto *constant = dyn_cast<ConstantInt>(count);
    return constant && constant->isOne();
  }
  // 0 if it is known only at run time.
  uint64_t constantSize() const {
    auto *constant = dyn_cast<ConstantInt>(size);
    return constant ? constant->getZExtValue() : 0;
  }
  bool sharesLineWith(const Check &other) const {
    return location && other.location && location.getLine() == other.location.getLine() &&
           location->getFile() == other.location->getFile() &&
           location.getInlinedAt() == other.location.getInlinedAt();
  }
};

// In the order of execution within each block.
using Checks = std::vector<Check>;

inline void eraseDropped(Checks &checks) {
  erase_if(checks, [](const Check &check) { return check.dropped; });
}

} // namespace archer
