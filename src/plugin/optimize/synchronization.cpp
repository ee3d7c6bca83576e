#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

bool isFreeImport(const Function &function) {
  static constexpr StringRef queries[] = {"omp_get_thread_num", "omp_get_num_threads",
                                          "omp_get_thread_num_", "omp_get_num_threads_"};
  return (function.doesNotAccessMemory() && function.doesNotThrow() && function.willReturn()) ||
         isArithmetic(function) || is_contained(queries, function.getName());
}

bool isFreeIntrinsic(const IntrinsicInst &call) {
  return call.doesNotThrow() &&
         (call.hasFnAttr(Attribute::NoSync) || call.onlyReadsMemory() ||
          call.onlyAccessesArgMemory() || call.onlyAccessesInaccessibleMemory() ||
          call.getIntrinsicID() == Intrinsic::masked_scatter);
}

AtomicOrdering orderingOf(const Instruction &instruction) {
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return load->getOrdering();
  if (auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getOrdering();
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->getOrdering();
  if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return exchange->getMergedOrdering();
  return AtomicOrdering::SequentiallyConsistent;
}

// A failed assertion ends the process, so nothing after it could be misjudged.
constexpr StringRef Aborts[] = {"abort", "__assert_fail", "_ZSt21__glibcxx_assert_failPKciS0_S0_"};

} // namespace

// Each definition starts with the best level, and is judged again whenever a callee's gets worse.
SyncFree::SyncFree(Module &module) {
  SmallVector<const Function *> doubtful;
  for (Function &function : module)
    if (function.isDeclaration() && is_contained(Aborts, function.getName())) {
      levels[&function] = HoldsChecks;
    } else if (function.isDeclaration() ? isFreeImport(function) : !function.isInterposable()) {
      levels[&function] = LetsChecksPass;
      doubtful.push_back(&function);
    }
  while (!doubtful.empty()) {
    const Function *function = doubtful.pop_back_val();
    Level level = levelOf(make_pointer_range(*function));
    if (std::exchange(levels[function], level) != level)
      for (const User *user : function->users())
        if (auto *call = dyn_cast<CallBase>(user); call && is(*call->getFunction()))
          doubtful.push_back(call->getFunction());
  }
}

SyncFree::Level SyncFree::levelOf(const Instruction &instruction) const {
  Level best = instruction.isAtomic() || instruction.isVolatile() ? HoldsChecks : LetsChecksPass;
  if (instruction.isAtomic())
    return isStrongerThanMonotonic(orderingOf(instruction)) ? Synchronizes : best;
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return isFreeIntrinsic(*intrinsic) ? best : Synchronizes;
  if (auto *call = dyn_cast<CallInst>(&instruction); call && !call->isMustTailCall())
    return isPassiveMark(*call) ? best : levels.lookup(call->getCalledFunction());
  return isa<CallBase, ResumeInst>(instruction) || instruction.isEHPad() ? Synchronizes : best;
}

} // namespace archer
