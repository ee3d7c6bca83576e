// An unchecked clone lies in the same function as the code that it copies, so symbols, stacks and
// variables are those of a build without the plugin. The choice is made anew at each entry, and so
// after each barrier.
#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

bool canCopy(const BasicBlock *block) {
  return !block->hasAddressTaken() && none_of(*block, [](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return isa<IndirectBrInst>(instruction) || instruction.getType()->isTokenTy() ||
           (call && call->cannotDuplicate());
  });
}

// A relaxed atomic makes no edge. TSan does those wider than a word under a lock of its own.
void leaveToProcessor(Instruction &atomic) {
  auto isWide = [](const Value *value) { return value->getType()->getScalarSizeInBits() > 64; };
  if (!isWide(&atomic) && none_of(atomic.operand_values(), isWide))
    atomic.setNoSanitizeMetadata();
}

// Only `chooser` leads to the blocks, by way of the first. Their values leave through phis.
void addClone(BasicBlock *chooser, ArrayRef<BasicBlock *> blocks, bool hasLoop, Clones &clones) {
  ValueToValueMapTy copyOf;
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : blocks) {
    copies.push_back(CloneBasicBlock(block, copyOf, ".unchecked", block->getParent()));
    copyOf[block] = copies.back();
    clones.unchecked.insert(copies.back());
  }
  remapInstructionsInBlocks(copies, copyOf);
  for (auto [block, copy] : zip(blocks, copies)) {
    for (BasicBlock *next : successors(block))
      if (!copyOf.count(next))
        for (PHINode &phi : next->phis()) {
          Value *value = phi.getIncomingValueForBlock(block), *copied = copyOf.lookup(value);
          phi.addIncoming(copied ? copied : value, copy);
        }
    for (Instruction &instruction : make_early_inc_range(*copy))
      if (isPassiveMark(instruction))
        instruction.eraseFromParent();
      else if (instruction.isAtomic())
        leaveToProcessor(instruction);
  }
  Instruction *jump = chooser->getTerminator();
  IRBuilder<> builder(jump);
  if (hasLoop)
    addMark(builder, MarkRole::Active, archer::bytesOf(kernel{{MARK_KERNEL, false}, 0, 0}));
  View view = emitView(jump);
  for (BasicBlock *block : blocks)
    clones.checked[block] = view;
  builder.CreateCondBr(view.isChecked, blocks.front(), copies.front());
  jump->eraseFromParent();
}

void cloneFunction(Function &function, bool hasLoop, Clones &clones) {
  // Both versions share one frame.
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *body = entry.splitBasicBlock(entry.begin());
  for (Instruction &instruction : make_early_inc_range(*body))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      if (isa<Constant>(variable->getArraySize()))
        variable->moveBefore(entry, entry.getTerminator()->getIterator());
  SmallVector<BasicBlock *> blocks(drop_begin(make_pointer_range(function)));
  addClone(&entry, blocks, hasLoop, clones);
  clones.ofWholeFunction = true;
}

} // namespace

bool checksMayLeave(const Loop *loop, const Analyses &analyses) {
  return loop && loop->getLoopPreheader() && loop->getLoopLatch() && !loop->hasNoExitBlocks() &&
         analyses.clones.checked.contains(loop->getHeader()) &&
         analyses.syncFree.letsChecksPass(*loop);
}

Clones makeClones(Function &function, const SyncFree &syncFree) {
  Clones clones;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : SmallVector<Loop *>(loops.begin(), loops.end()))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
  if (syncFree.is(function) && all_of(make_pointer_range(function), canCopy)) {
    cloneFunction(function, !loops.empty(), clones);
    return clones;
  }
  SmallVector<Loop *> freeLoops;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    bool isOutermost = freeLoops.empty() || !freeLoops.back()->contains(loop);
    if (isOutermost && loop->getLoopPreheader() && syncFree.is(*loop) &&
        all_of(loop->blocks(), canCopy)) {
      formLCSSARecursively(*loop, dominators, &loops, nullptr);
      freeLoops.push_back(loop);
    }
  }
  for (Loop *loop : freeLoops) {
    BasicBlock *chooser = loop->getLoopPreheader();
    SmallVector<BasicBlock *> blocks = {chooser->splitBasicBlock(chooser->getTerminator())};
    append_range(blocks, loop->blocks());
    addClone(chooser, blocks, true, clones);
  }
  return clones;
}

} // namespace archer
