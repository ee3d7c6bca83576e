#include "passes.h"

namespace archer {

static bool covers(const Check &wider, const Check &check) {
  return wider.isOnePiece() && check.isOnePiece() &&
         (wider.size == check.size ||
          (check.constantSize() && wider.constantSize() >= check.constantSize()));
}

// Whatever races with the read races with the write. TSan's pass drops it unless a call lies
// between, even of an intrinsic, and reports must name the line that they name there.
void dropReadsBeforeWrites(Checks &checks) {
  DenseMap<const Value *, const Check *> nextWrite;
  for (Check &check : reverse(checks)) {
    if (check.writes) {
      nextWrite[check.address] = &check;
      continue;
    }
    const Check *write = nextWrite.lookup(check.address);
    auto isPassed = [&](const Instruction &each) {
      if (auto *intrinsic = dyn_cast<IntrinsicInst>(&each))
        return intrinsic->isDebugOrPseudoInst() ||
               (intrinsic->doesNotAccessMemory() && check.sharesLineWith(*write));
      return !isa<CallBase>(each) && !each.isAtomic();
    };
    check.dropped =
        write && covers(*write, check) && write->before->getParent() == check.before->getParent() &&
        std::all_of(check.before->getIterator(), write->before->getIterator(), isPassed);
  }
  eraseDropped(checks);
}

} // namespace archer
