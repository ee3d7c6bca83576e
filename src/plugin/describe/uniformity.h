// Which values of a worksharing loop's iteration would be the same whichever thread ran it. Only an
// access with such an address, under such conditions, is sure to be made again by another thread.
#pragma once

#include "llvm.h"

namespace archer {

// What a value, or the choice to run a block, depends on.
struct Origin {
  bool isOfThread = false; // The thread's number, its own memory, its history, or anything unknown.
  bool isOfIteration = false;
  // One bit for each step on the way that may map many iterations to one value, such as `i / rows`
  // or `owner[i]`. Only a run can show whether such a *mapping* stands for the thread's number.
  uint64_t mappings = 0;

  bool add(const Origin &other);
};

// Unoptimized code keeps the iteration's number in the variable `counter`. flang counts from 0, and
// adds the variable `lowerBound`.
struct WorksharingLoop {
  AllocaInst *counter, *lowerBound;
  BasicBlock *header;
  SmallVector<BasicBlock *> blocks;
};

class Uniformity {
public:
  // `body` is a loop whose header is that of a copy of `original`.
  Uniformity(const WorksharingLoop &original, const Loop &body, BasicBlock *test,
             const DominatorTree &dominators);
  Origin of(const Value *value);
  // What decides whether `block` runs, once `within` does.
  Origin ofRunning(const BasicBlock *block, const BasicBlock *within = nullptr);
  // Whether a lock may be held here, or another iteration may have been waited for.
  bool followsSynchronization(const Instruction &instruction) const {
    return afterSynchronization.contains(&instruction);
  }
  SmallVector<Instruction *> mappings; // In the order of their bits.

private:
  void findControllers(BasicBlock *test);
  void findSynchronized();
  Origin ofVariable(const AllocaInst &variable, const LoadInst &load);
  Origin evaluate(Instruction &instruction);

  const WorksharingLoop &original;
  const Loop &body;
  const DominatorTree &dominators;
  DenseMap<const Value *, Origin> origins;
  DenseMap<const BasicBlock *, SmallVector<const Value *, 2>> controllers;
  DenseSet<const Instruction *> afterSynchronization;
};

} // namespace archer
