// The plugin's analyses and transformations, in the order in which plugin.cpp applies them.
#pragma once

#include "check.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class DominatorTree;
class LoopInfo;
class ScalarEvolution;
class TargetLibraryInfo;
} // namespace llvm

namespace archer {

// lanes.cpp: before any optimization, has each access of a `simd` loop call the lane hook.
bool markLanes(llvm::Function &function);
bool isLaneMark(const llvm::Instruction &instruction);

// quiet.cpp. Code is quiet if it cannot synchronize, start a thread or throw. Within quiet code TSan
// gives every access the same clock, and whether the thread is being checked cannot change.
class Quiet {
public:
  using LibraryInfo = llvm::function_ref<const llvm::TargetLibraryInfo &(llvm::Function &)>;
  Quiet(llvm::Module &module, LibraryInfo libraryInfo);
  bool is(const llvm::Function &function) const { return functions.contains(&function); }
  bool is(const llvm::Instruction &instruction) const;
  bool is(const llvm::Loop &loop) const;
  // Atomic and volatile accesses let threads take turns. A check that moved past one might come at
  // the same moment as the other thread's, and then TSan can miss their race.
  bool letsChecksPass(const llvm::Instruction &instruction) const;
  bool letsChecksPass(const llvm::Loop &loop) const;

private:
  llvm::DenseSet<const llvm::Function *> functions, passable;
};

// private.cpp: memory that no other thread can reach.
class Private {
public:
  explicit Private(llvm::Module &module);
  bool is(const llvm::Value *address) const;

private:
  llvm::DenseSet<const llvm::Value *> objects;
};

// twins.cpp: gives quiet functions and loops a copy with no checks, for threads that need none.
struct Twins {
  bool ofWholeFunction = false;
  llvm::DenseSet<const llvm::BasicBlock *> unchecked;
  // The blocks that only a checked thread enters, and the first block of their function or loop.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> checkedEntry;
};
Twins makeTwins(llvm::Function &function, const Quiet &quiet);
// Emits a test of the calling thread's flag.
llvm::Value *emitIsChecked(llvm::Instruction *before);
// Emits `if (condition) {}` in checked code, and returns the end of its body.
llvm::Instruction *emitUnlikely(llvm::Value *condition, llvm::Instruction *before, Twins &twins);

// runtimes.cpp: whether a call changes the std::string that is its first argument.
bool changesString(const llvm::CallBase &call);
// Whether it may copy or allocate for its caller, and returns normally.
bool needsRuntimeFrame(const llvm::CallBase &call);

// accesses.cpp: appends what the instruction reads and writes. False for a copy or fill that is
// better left to TSan's own routine.
bool addAccesses(llvm::Instruction &instruction, bool inLoop, Checks &checks);

struct Analyses {
  llvm::DominatorTree &dominators;
  llvm::LoopInfo &loops;
  llvm::ScalarEvolution &evolution;
  const Quiet &quiet;
  Twins &twins;
};

// Whether the loop, which may be null, can be checked before it begins or after it ends.
bool checksMayLeave(const llvm::Loop *loop, const Analyses &analyses);
// The start of each block to which the checked version of a loop, and nothing else, leads.
llvm::SmallVector<llvm::Instruction *, 2> exitsOf(llvm::Loop &loop, const Analyses &analyses);

// redundant.cpp: drops the checks that another implies.
void dropReadsBeforeWrites(Checks &checks);
void dropRepeats(Checks &checks, const Analyses &analyses);

// ranges.cpp: checks a quiet loop's regular accesses once, before it.
void hoistRanges(Checks &checks, const Analyses &analyses);

// runs.cpp: has the accesses that seem to walk through memory gather their bytes into ranges. The
// analyses are of no use afterwards.
void gatherRuns(Checks &checks, Analyses &analyses);

// shortcut.cpp: in code that has a twin, avoids the call for an access that TSan has just seen.
class Shortcut {
public:
  struct View {
    llvm::Value *addressMask, *cells, *time;
  };
  // Returns where the call belongs.
  llvm::Instruction *unlessRepeated(const Check &check, Twins &twins);

private:
  llvm::DenseMap<const llvm::BasicBlock *, View> views;
};

// emit.cpp: the calls of TSan, the bridge and the lane hook.
void emitChecks(Checks &checks, const Quiet &quiet, Twins &twins);
void emitCheck(const Check &check, llvm::Instruction *before);
bool emitTableCheck(llvm::Instruction &access);
void emitSanitizerCopy(llvm::Instruction &copyOrFill);
void emitLaneCall(llvm::Instruction &mark);
void emitRuntimeFrame(llvm::CallBase &call);
void emitFrame(llvm::Function &function, const Twins &twins);
// A variable that is all zeros unless the bridge fills it.
llvm::Constant *bridgeVariable(llvm::Module &module, llvm::StringRef name, size_t size = 8);

// sites.cpp: lists the function, and its calls that start a construct, in a section of the binary.
void recordSites(llvm::Function &function);

} // namespace archer
