#include "passes.h"

namespace archer {
namespace {

bool covers(const Check &wider, const Check &check) {
  return wider.isOnePiece() && check.isOnePiece() && (wider.writes || !check.writes) &&
         (wider.size == check.size ||
          (check.constantSize() && wider.constantSize() >= check.constantSize()));
}

} // namespace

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

// TSan itself returns at once from an access that the thread has made since it last synchronized.
void dropRepeats(Checks &checks, const Analyses &analyses) {
  enum { MostCompared = 16 };
  auto implies = [&](const Check &earlier, const Check &check) {
    bool isInSameClone = check.view.slots && check.view.slots == earlier.view.slots;
    return isInSameClone && covers(earlier, check) &&
           analyses.dominators.dominates(earlier.before, check.before);
  };
  DenseMap<const SCEV *, SmallVector<const Check *, 2>> kept;
  for (Check &check : checks) {
    auto &earlier = kept[analyses.evolution.getSCEV(check.address)];
    auto latest = ArrayRef(earlier).take_back(MostCompared);
    check.dropped = any_of(latest, [&](const Check *each) { return implies(*each, check); });
    if (!check.dropped)
      earlier.push_back(&check);
  }
  eraseDropped(checks);
}

} // namespace archer
