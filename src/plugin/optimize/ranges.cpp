// A synchronization-free loop's accesses all have one clock, so it does not matter when they are checked. Those
// that every iteration makes, at an address that stays or moves by a fixed step, are checked before
// the loop. They then mark exactly the bytes that the loop goes on to touch.
#include "passes.h"

namespace archer {
namespace {

// What a check touches in all iterations: `count` pieces of `size` bytes, `stride` bytes apart.
struct Range {
  SmallVector<Check *, 1> checks; // Several if they have been joined, and then all of one line.
  const SCEV *start, *size, *count, *stride;
  bool walks; // It has a piece for each iteration. Otherwise all iterations touch the same.

  bool writes() const { return checks[0]->writes; }
};

std::optional<int64_t> constantOf(const SCEV *expression) {
  auto *constant = dyn_cast<SCEVConstant>(expression);
  return constant ? constant->getAPInt().trySExtValue() : std::nullopt;
}

bool leavesNoGap(const Range &range) {
  auto stride = constantOf(range.stride), size = constantOf(range.size);
  return range.stride == range.size || (stride && size && std::abs(*stride) <= *size);
}

class Hoister {
public:
  Hoister(Loop &loop, const Analyses &analyses, SCEVExpander &expander, Checks &hoisted)
      : loop(loop), dominators(analyses.dominators), evolution(analyses.evolution),
        expander(expander), hoisted(hoisted), target(loop.getLoopPreheader()->getTerminator()),
        word(Type::getInt64Ty(target->getContext())) {
    loop.getExitingBlocks(exits);
    const SCEV *taken = evolution.getBackedgeTakenCount(&loop);
    if (exits.size() == 1 && !isa<SCEVCouldNotCompute>(taken) &&
        taken->getType()->getIntegerBitWidth() <= 64)
      backEdges = evolution.getNoopOrZeroExtend(taken, word);
  }

  void hoist(ArrayRef<Check *> checks) {
    for (Check *check : checks)
      if (std::optional<Range> range = rangeOf(*check))
        add(*range);
    for (const Range &range : ranges) {
      // A step that is not known here is mostly one element, as in Fortran's assumed shapes.
      bool isDense =
          constantOf(range.size) && std::abs(constantOf(range.stride).value_or(0)) <= LongestStep;
      if (!range.walks || isDense || leavesNoGap(range))
        emit(range, countBehindLeaders(range));
    }
  }

private:
  const SCEV *constant(int64_t value) { return evolution.getConstant(word, value, true); }

  std::optional<Range> rangeOf(Check &check) {
    const BasicBlock *block = check.before->getParent();
    if (!dominators.dominates(block, loop.getLoopLatch()))
      return std::nullopt;
    // A block that precedes the exit test runs once more than the others, and so at least once.
    bool isEarly = all_of(exits, [&](auto *exit) { return dominators.dominates(block, exit); });
    auto of = [&](Value *value) { return evolution.getSCEV(value); };
    Range range = {{&check},        of(check.address), of(check.size),
                   of(check.count), of(check.stride),  false};
    auto *walk = dyn_cast<SCEVAddRecExpr>(range.start);
    if (walk && walk->getLoop() == &loop && walk->isAffine() && check.isOnePiece() && backEdges) {
      const SCEV *iterations = evolution.getAddExpr(backEdges, constant(isEarly));
      range = {{&check}, walk->getStart(), range.size, iterations, walk->getOperand(1), true};
    }
    bool mayMove = range.walks || isEarly;
    for (const SCEV *part : {range.start, range.size, range.count, range.stride})
      mayMove &= evolution.isLoopInvariant(part, &loop) && expander.isSafeToExpandAt(part, target);
    return mayMove ? std::optional(range) : std::nullopt;
  }

  // How many bytes `to` stays above `from`, if the two walk in step.
  std::optional<int64_t> distance(const Range &from, const Range &to) {
    bool areInStep = from.walks && to.walks && from.stride == to.stride && from.count == to.count;
    return areInStep ? constantOf(evolution.getMinusSCEV(to.start, from.start)) : std::nullopt;
  }

  bool continues(const Range &lower, const Range &upper) {
    return lower.writes() == upper.writes() && lower.checks[0]->sharesLineWith(*upper.checks[0]) &&
           !leavesNoGap(lower) && constantOf(lower.size) &&
           distance(lower, upper) == constantOf(lower.size);
  }

  // Joins one line's neighbouring walks, as of p[i].x and p[i].y, or of an unrolled loop.
  void add(Range range) {
    auto *neighbour = find_if(ranges, [&](const Range &each) {
      return continues(each, range) || continues(range, each);
    });
    if (neighbour == ranges.end())
      return ranges.push_back(range);
    if (continues(*neighbour, range))
      std::swap(*neighbour, range);
    range.size = evolution.getAddExpr(range.size, neighbour->size);
    range.checks.append(neighbour->checks);
    ranges.erase(neighbour);
    add(range);
  }

  // Of a[i + 1] and a[i - 1], the leader reaches each byte first, so it is the one that TSan would
  // record. The other adds only its pieces before the leader's start.
  const SCEV *countBehindLeaders(const Range &range) {
    const SCEV *count = range.count;
    int64_t stride = constantOf(range.stride).value_or(0);
    for (const Range &leader : ranges) {
      bool covers = leader.size == range.size && (leader.writes() || !range.writes());
      int64_t lead = covers && stride ? distance(range, leader).value_or(0) : 0;
      if (lead && lead % stride == 0 && lead / stride > 0)
        count = evolution.getUMinExpr(count, constant(lead / stride));
    }
    return count;
  }

  // A walk without gaps becomes one piece, which may walk in the loop around this one.
  void emit(Range range, const SCEV *count) {
    if (range.walks && leavesNoGap(range)) {
      bool downwards = constantOf(range.stride).value_or(0) < 0;
      const SCEV *pace = downwards ? evolution.getNegativeSCEV(range.stride) : range.stride;
      const SCEV *overlap = evolution.getMinusSCEV(range.size, pace);
      const SCEV *bytes = evolution.getAddExpr(evolution.getMulExpr(count, pace), overlap);
      if (downwards)
        range.start = evolution.getAddExpr(range.start, evolution.getMinusSCEV(range.size, bytes));
      range.size = range.stride = bytes;
      count = overlap->isZero() ? constant(1) : evolution.getUMinExpr(count, constant(1));
    }
    auto expand = [&](const SCEV *part) {
      return expander.expandCodeFor(part, part->getType(), target);
    };
    for (Check *part : range.checks)
      part->dropped = true;
    const Check &check = *range.checks[0];
    hoisted.push_back({target, check.location, expand(range.start), expand(range.size),
                       expand(count), expand(range.stride), check.alignment, check.writes,
                       check.view});
  }

  Loop &loop;
  DominatorTree &dominators;
  ScalarEvolution &evolution;
  SCEVExpander &expander;
  Checks &hoisted;
  Instruction *target;
  Type *word;
  SmallVector<BasicBlock *> exits;
  const SCEV *backEdges = nullptr; // if that is known before the loop
  SmallVector<Range> ranges;
};

} // namespace

void hoistRanges(Checks &checks, const Analyses &analyses) {
  if (checks.empty())
    return;
#if LLVM_VERSION_MAJOR >= 22
  SCEVExpander expander(analyses.evolution, "range", /*PreserveLCSSA=*/false);
#else
  SCEVExpander expander(analyses.evolution, checks[0].before->getModule()->getDataLayout(), "range",
                        /*PreserveLCSSA=*/false);
#endif
  DenseMap<const Loop *, Checks> ofLoop;
  for (const Check &check : checks)
    ofLoop[analyses.loops.getLoopFor(check.before->getParent())].push_back(check);
  checks.clear();
  auto outerFirst = analyses.loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outerFirst)) {
    Checks own = std::move(ofLoop[loop]);
    if (checksMayLeave(loop, analyses))
      Hoister(*loop, analyses, expander, ofLoop[loop->getParentLoop()])
          .hoist(SmallVector<Check *>(make_pointer_range(own)));
    eraseDropped(own);
    append_range(checks, own);
  }
  append_range(checks, ofLoop[nullptr]);
}

} // namespace archer
