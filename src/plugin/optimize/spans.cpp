// Many accesses walk through memory although nobody can prove it: they stand under a condition,
// their loop may end early, their index may wrap, or each row of a sparse matrix begins where the
// last one ended. Such an access only extends its span of bytes, which is checked when the access
// goes elsewhere or the synchronization-free loop ends. A wrong guess costs time, and nothing else.
#include "passes.h"

namespace archer {
namespace {

// How far a value moves in one iteration, if nothing wraps, each load of a fixed address gives the
// same, and each factor that is known only at run time is one.
std::optional<int64_t> guessStep(const SCEV *value, const Loop &loop, ScalarEvolution &evolution) {
  auto stepOf = [&](const SCEV *part) { return guessStep(part, loop, evolution); };
  if (evolution.isLoopInvariant(value, &loop))
    return 0;
  if (auto *walk = dyn_cast<SCEVAddRecExpr>(value)) {
    auto *step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution));
    return step && walk->getLoop() == &loop ? step->getAPInt().trySExtValue() : std::nullopt;
  }
  if (auto *unknown = dyn_cast<SCEVUnknown>(value)) {
    auto *load = dyn_cast<LoadInst>(unknown->getValue());
    bool stays = load && stepOf(evolution.getSCEV(load->getPointerOperand())) == 0;
    return stays ? std::optional<int64_t>(0) : std::nullopt;
  }
  uint64_t step = 0, factor = 1;
  for (const SCEV *part : value->operands()) {
    auto moves = stepOf(part);
    if (!moves || (*moves && !isa<SCEVAddExpr, SCEVMulExpr, SCEVCastExpr>(value)))
      return std::nullopt;
    step += *moves;
    if (auto *constant = dyn_cast<SCEVConstant>(part); constant && isa<SCEVMulExpr>(value))
      factor = constant->getAPInt().trySExtValue().value_or(0);
  }
  return step * factor;
}

// How far the access is likely to move each time: its size, a constant, or null if it seems to jump.
Value *likelyStep(const Check &check, const Loop &loop, ScalarEvolution &evolution) {
  if (!check.isOnePiece())
    return nullptr;
  if (!check.constantSize())
    return check.size;
  int64_t step = guessStep(evolution.getSCEV(check.address), loop, evolution).value_or(0);
  // A step of one is a number of bytes that a Fortran descriptor will multiply.
  if (step == 1)
    return check.size;
  return step && std::abs(step) <= LongestStep ? ConstantInt::getSigned(check.size->getType(), step)
                                               : nullptr;
}

struct Span {
  Check check;
  Value *step;
  Instruction *start;                 // of the loop that it lasts for
  SmallVector<Instruction *, 2> ends; // the same
};

// The start of each block to which the checked version of a loop, and nothing else, leads.
SmallVector<Instruction *, 2> exitsOf(Loop &loop, const Analyses &analyses) {
  formDedicatedExitBlocks(&loop, &analyses.dominators, &analyses.loops, nullptr, false);
  SmallVector<BasicBlock *> blocks;
  loop.getUniqueExitBlocks(blocks);
  return map_to_vector<2>(blocks, [](BasicBlock *block) { return &*block->getFirstInsertionPt(); });
}

void emitSpan(const Span &span, SmallVectorImpl<AllocaInst *> &variables) {
  BasicBlock &entry = span.start->getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Type *pointer = builder.getPtrTy();
  AllocaInst *first = builder.CreateAlloca(pointer), *end = builder.CreateAlloca(pointer);
  variables.append({first, end});
  auto flush = [&](Instruction *before) {
    builder.SetInsertPoint(before);
    Check bytes = span.check;
    bytes.address = builder.CreateLoad(pointer, first);
    Value *length =
        builder.CreatePtrDiff(builder.getInt8Ty(), builder.CreateLoad(pointer, end), bytes.address);
    bytes.stride = span.step == span.check.size ? length : span.step;
    if (span.step == span.check.size)
      bytes.size = length;
    else
      bytes.count = builder.CreateExactSDiv(length, span.step);
    emitCheck(bytes, before);
  };
  builder.SetInsertPoint(span.start);
  builder.CreateStore(Constant::getNullValue(pointer), first);
  builder.CreateStore(Constant::getNullValue(pointer), end);

  builder.SetInsertPoint(span.check.before);
  Value *breaks = builder.CreateICmpNE(span.check.address, builder.CreateLoad(pointer, end));
  flush(emitRarely(breaks, span.check.before));
  builder.CreateStore(span.check.address, first);
  builder.SetInsertPoint(span.check.before);
  builder.CreateStore(builder.CreateGEP(builder.getInt8Ty(), span.check.address, span.step), end);
  for (Instruction *before : span.ends)
    flush(before);
}

} // namespace

void gatherSpans(Checks &checks, Analyses &analyses) {
  // Each span is two values that live throughout its loop, which makes a large one slow to compile.
  enum { MostBlocks = 64 };
  DenseMap<const Loop *, Loop *> outermostAround;
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    Loop *outermost = outermostAround.lookup(loop->getParentLoop());
    if (loop->getNumBlocks() <= MostBlocks && checksMayLeave(loop, analyses))
      outermostAround[loop] = outermost ? outermost : loop;
  }
  SmallVector<Span, 0> spans;
  for (Check &check : checks) {
    const Loop *loop = analyses.loops.getLoopFor(check.before->getParent());
    Loop *outermost = outermostAround.lookup(loop);
    Value *step = outermost ? likelyStep(check, *loop, analyses.evolution) : nullptr;
    check.dropped = step;
    if (check.dropped)
      spans.push_back({check, step, outermost->getLoopPreheader()->getTerminator(),
                       exitsOf(*outermost, analyses)});
  }
  if (spans.empty())
    return;
  eraseDropped(checks);
  SmallVector<AllocaInst *> variables;
  for (const Span &span : spans)
    emitSpan(span, variables);
  analyses.dominators.recalculate(*variables[0]->getFunction());
  PromoteMemToReg(variables, analyses.dominators);
}

} // namespace archer
