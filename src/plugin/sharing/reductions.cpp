// A local variable that may be unset when it becomes the original of a reduction starts with a
// pattern, for which each thread tests before it combines.
#include "passes.h"
#include "sharing/variables.h"

namespace archer {
namespace {

// As a float or a double it is next to zero, and as an integer it is far from any count.
constexpr uint64_t Pattern = 0x81a5c3e781a5c3e7;

// The call whose answer has the thread combine its copy with the start of the original here; or null.
Instruction *reductionAt(const AddressUse &use) {
  const BasicBlock *block = use.leadingBytes && use.mayRead() ? use.at->getParent() : nullptr;
  // The loop over an array, or over a section that begins with the array.
  if (isa<PHINode>(use.at) && !isa<GEPOperator>(use.at->getOperand(0)->stripPointerCasts()))
    block = cast<PHINode>(use.at)->getIncomingBlock(0);
  const BasicBlock *before = block ? block->getSinglePredecessor() : nullptr;
  auto *choice = before ? dyn_cast<SwitchInst>(before->getTerminator()) : nullptr;
  bool combines = choice && calleeName(choice->getCondition()).starts_with("__kmpc_reduce") &&
                  choice->case_begin()->getCaseSuccessor() == block;
  return combines ? cast<Instruction>(choice->getCondition()) : nullptr;
}

// Each with the address by which its function knows the original.
using Reductions = SetVector<std::pair<Instruction *, Value *>>;

void findReductions(const AddressUses &uses, Reductions &found,
                    SmallPtrSetImpl<const AddressUses *> &seen) {
  for (const AddressUse &use : uses.list)
    if (Instruction *reduction = reductionAt(use); reduction && uses.addresses.size() == 1)
      found.insert({reduction, uses.addresses[0]});
    else if (use.inner && use.leadingBytes && seen.insert(use.inner).second)
      findReductions(*use.inner, found, seen);
}

// flang's call has no line, but the barrier of the loop before it has.
DebugLoc locationNear(const Instruction &reduction) {
  for (const BasicBlock *block = reduction.getParent(); block;
       block = block->getSinglePredecessor())
    for (const Instruction &each : reverse(*block))
      if (each.getDebugLoc())
        return each.getDebugLoc();
  return {};
}

} // namespace

void markUnsetOriginals(Module &module, Constructs &constructs) {
  if (!module.getFunction("__kmpc_reduce") && !module.getFunction("__kmpc_reduce_nowait"))
    return;
  for (Function &function : module)
    for (const Declaration &variable : declarationsIn(function)) {
      auto *slot = dyn_cast<AllocaInst>(variable.address);
      Reductions reductions;
      SmallPtrSet<const AddressUses *, 8> seen;
      if (slot && variable.size >= 4 && variable.size != UINT64_MAX)
        findReductions(constructs.usesOf(slot), reductions, seen);
      if (reductions.empty() || !constructs.usesOf(slot).flowFrom(slot, variable.size).read)
        continue;
      Constant *pattern = ConstantInt::get(module.getContext(),
                                           APInt(64, Pattern).trunc(variable.size < 8 ? 32 : 64));
      for (Instruction *start : startsOfLife(variable))
        IRBuilder<>(start).CreateAlignedStore(pattern, slot, Align(1))->setNoSanitizeMetadata();
      for (auto [reduction, original] : reductions) {
        IRBuilder<> builder(whereEqual(original, pattern, reduction));
        builder.SetCurrentDebugLocation(locationNear(*reduction));
        addVariableMark(builder, MARK_UNSET_ORIGINAL, variable.debug->getName(), 0, nullptr);
      }
    }
}

} // namespace archer
