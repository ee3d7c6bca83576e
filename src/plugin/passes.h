// The plugin's analyses and transformations, in the order in which plugin.cpp applies them.
#pragma once

#include "check.h"

namespace archer {

// table.cpp. Before any optimization: the facts about constructs, their variables, and accesses.
class Constructs;
void writeFacts(Module &module, const Constructs &constructs);
// Null for a file that cannot be read, and for the system's headers, which nobody edits.
std::unique_ptr<MemoryBuffer> readSource(const Module &module, const DIFile &file);
// After inlining: that the function has the plugin's checks, and where it starts regions.
void recordSites(Function &function);

// sharing/: marks for the checks of data sharing.
void markThreadprivates(Module &module, Constructs &constructs);
void markThreadTables(Module &module, Constructs &constructs);
void markUnsetCopies(Module &module, Constructs &constructs);

// lanes.cpp: has each access of a `simd` loop leave a mark.
void markLanes(Function &function);
// iterations.cpp: then gives worksharing loops a copy that leaves marks.
void markIterations(Function &function);

// copyin.cpp: has flang's `copyin` spare the primary thread's copy, which the others are reading.
void skipSelfCopies(Module &module);
// statics.cpp: keeps the optimizer from removing a static or saved variable, and its race with it.
void keepStatics(Module &module);

// synchronization.cpp. Code is synchronization-free if it cannot synchronize, start a thread or
// throw. All of its accesses have one clock, and whether the thread is checked cannot change in it.
class SyncFree {
public:
  explicit SyncFree(Module &module);
  bool is(const Function &function) const { return levels.lookup(&function) != Synchronizes; }
  bool is(const Loop &loop) const { return levelOf(loop.blocks()) != Synchronizes; }
  // Atomic and volatile accesses let threads take turns. A check that moved past one might come at
  // the same moment as the other thread's, and then TSan can miss their race.
  bool letsChecksPass(const Loop &loop) const { return levelOf(loop.blocks()) == LetsChecksPass; }

private:
  enum Level { Synchronizes, HoldsChecks, LetsChecksPass };
  Level levelOf(const Instruction &instruction) const;
  template <typename Blocks> Level levelOf(const Blocks &blocks) const {
    Level level = LetsChecksPass;
    for (const BasicBlock *block : blocks)
      for (const Instruction &instruction : *block)
        level = std::min(level, levelOf(instruction));
    return level;
  }

  DenseMap<const Function *, Level> levels;
};

// private.cpp: memory that no other thread can reach.
using Objects = DenseSet<const Value *>;
Objects privateObjectsOf(Function &function);
bool isPrivate(const Value *address, const Objects &privateObjects);

// clones.cpp: gives synchronization-free functions and loops a copy with no checks, for threads that need none.
struct Clones {
  bool ofWholeFunction = false;
  DenseSet<const BasicBlock *> unchecked;
  DenseMap<const BasicBlock *, View> checked; // The blocks that they copy.
};
Clones makeClones(Function &function, const SyncFree &syncFree);

// runtimes.cpp: whether LLVM knows the function by its name and type.
bool isStandard(const Function &function);
// Such as sqrt, which writes errno and so is not known to leave memory alone.
bool isArithmetic(const Function &function);
// Whether a call changes the std::string that is its first argument.
bool changesString(const CallBase &call);
// Whether it may copy or allocate for its caller, and returns normally.
bool needsRuntimeFrame(const CallBase &call);
void hideOutputLocks(Function &function);

// accesses.cpp: appends what the instruction reads and writes. False for a copy or fill that is
// better left to TSan's own routine.
bool addAccesses(Instruction &instruction, bool inLoop, Checks &checks);

struct Analyses {
  DominatorTree &dominators;
  LoopInfo &loops;
  ScalarEvolution &evolution;
  const SyncFree &syncFree;
  const Clones &clones;
};

// Whether the loop, which may be null, can be checked before it begins or after it ends.
bool checksMayLeave(const Loop *loop, const Analyses &analyses);

// redundant.cpp: drops the checks that another implies.
void dropReadsBeforeWrites(Checks &checks);

// Accesses with longer steps stay in their loop, since the library would take them one by one.
enum { LongestStep = 64 };

// ranges.cpp: checks a synchronization-free loop's regular accesses once, before it.
void hoistRanges(Checks &checks, const Analyses &analyses);

// spans.cpp: has the accesses that seem to walk through memory gather their bytes into ranges. The
// analyses are of no use afterwards.
void gatherSpans(Checks &checks, Analyses &analyses);

// emit/link.cpp: the code that reads the module's link.
View emitView(Instruction *before);
// Tests whether the thread has touched the check's bytes, and returns where the call belongs.
Instruction *unlessInView(const Check &check, Instruction *before);
Value *emitLinkFunction(IRBuilder<> &builder, size_t offset);
void emitMarkCall(CallInst &mark);
// Tells the library that all of this unit's accesses come to it.
void emitUnitCount(Module &module);

// emit/calls.cpp: the calls of the library and of TSan.
void emitChecks(Checks &checks);
void emitCheck(const Check &check, Instruction *before);
void emitSanitizerCopy(Instruction &copyOrFill);
void emitRuntimeFrame(CallBase &call);
void emitFrame(Function &function, const Clones &clones);

} // namespace archer
