// Recognizes the uses that a `reduction` may reorder: each store folds a value into the variable
// with one associative operation, and nothing else sees the running value.
#include "describe/constructs.h"

namespace archer {
namespace {

bool writesMemory(const Instruction &instruction) {
  return instruction.mayWriteToMemory();
}

// Whether `later` computes again what `earlier` did in the block of a test.
bool isRecomputed(const Value *earlier, const Value *later, const BasicBlock *test) {
  auto *one = dyn_cast<Instruction>(earlier), *other = dyn_cast<Instruction>(later);
  if (earlier == later || !one || !other)
    return earlier == later;
  if (one->getParent() != test || !one->isSameOperationAs(other) || isa<PHINode, AllocaInst>(one) ||
      std::any_of(one->getIterator(), test->end(), writesMemory))
    return false;
  return all_of(one->operands(), [&](const Use &operand) {
    return isRecomputed(operand, other->getOperand(operand.getOperandNo()), test);
  });
}

struct Folding {
  accumulation operation;
  uint64_t bits;
  bool isSigned;
  SmallPtrSet<const Value *, 8> unexplained; // The reads that belong to no store so far.

  bool isExtreme() const { return operation == ACCUMULATES_MAX || operation == ACCUMULATES_MIN; }
  bool isRead(const Value *value, unsigned users) const {
    return isa<LoadInst>(value) && unexplained.contains(value) && value->hasNUses(users);
  }

  accumulation operationOf(const Instruction &instruction) const {
    StringRef name = calleeName(&instruction);
    auto isCallTo = [&](StringRef extreme) {
      return name.starts_with(("llvm." + extreme + "num").str()) ||
             name.starts_with(((isSigned ? "llvm.s" : "llvm.u") + extreme).str()) ||
             name.rtrim("fl") == ("f" + extreme).str();
    };
    static constexpr std::pair<unsigned, accumulation> Operations[] = {
        {Instruction::Add, ACCUMULATES_SUM},     {Instruction::FAdd, ACCUMULATES_SUM},
        {Instruction::Sub, ACCUMULATES_SUM},     {Instruction::FSub, ACCUMULATES_SUM},
        {Instruction::Mul, ACCUMULATES_PRODUCT}, {Instruction::FMul, ACCUMULATES_PRODUCT},
        {Instruction::And, ACCUMULATES_AND},     {Instruction::Or, ACCUMULATES_OR},
        {Instruction::Xor, ACCUMULATES_XOR}};
    for (auto [opcode, kind] : Operations)
      if (opcode == instruction.getOpcode())
        return kind;
    return isCallTo("max") ? ACCUMULATES_MAX : isCallTo("min") ? ACCUMULATES_MIN : ACCUMULATES_NOT;
  }

  // Whether a value is the running one with others folded into it, and has no second user.
  bool folds(const Value *value) {
    auto *at = dyn_cast<Instruction>(value);
    if (!at || !at->hasOneUse())
      return false;
    if (auto *load = dyn_cast<LoadInst>(at)) {
      const Value *call = load->getPointerOperand();
      return unexplained.erase(standardExtreme(call) == operation ? call : load);
    }
    // Integers wrap alike in any order, but their order does not survive a conversion.
    if (isa<FPExtInst, FPTruncInst>(at) || (isa<SExtInst, ZExtInst, TruncInst>(at) && !isExtreme()))
      return at->getType()->getScalarSizeInBits() >= bits && folds(at->getOperand(0));
    if (calleeName(at).starts_with("llvm.fmuladd"))
      return operation == ACCUMULATES_SUM && folds(at->getOperand(2));
    if (auto *select = dyn_cast<SelectInst>(at))
      return chooses(select->getCondition(), select->getTrueValue(), select->getFalseValue());
    if (auto *join = dyn_cast<PHINode>(at))
      return isChoiceOfBranches(*join);
    bool subtracts = at->getOpcode() == Instruction::Sub || at->getOpcode() == Instruction::FSub;
    return operationOf(*at) == operation &&
           (folds(at->getOperand(0)) || (!subtracts && folds(at->getOperand(1))));
  }

  // Whether `condition ? yes : no` is the extreme of the running value and another. A branch that
  // is null leaves the variable as it is.
  bool chooses(const Value *condition, const Value *yes, const Value *no) {
    auto *test = dyn_cast<CmpInst>(condition);
    if (!isExtreme() || !test || !test->hasOneUse() ||
        (isa<ICmpInst>(test) && test->isSigned() != isSigned))
      return false;
    StringRef predicate = CmpInst::getPredicateName(test->getPredicate()).drop_front();
    bool isGreater = predicate == "gt" || predicate == "ge";
    if (!isGreater && predicate != "lt" && predicate != "le")
      return false;
    if (isGreater != (operation == ACCUMULATES_MAX))
      std::swap(yes, no);
    // Now `yes` must be the left operand, and `no` the right one.
    auto holds = [&](const Value *old, const Value *kept, const Value *fresh, const Value *taken) {
      bool keeps = old == kept ? isRead(old, 2) : isRead(old, 1) && (!kept || isRead(kept, 1));
      if (!keeps || !taken || !isRecomputed(fresh, taken, test->getParent()))
        return false;
      unexplained.erase(kept);
      return unexplained.erase(old) || old == kept;
    };
    const Value *left = test->getOperand(0), *right = test->getOperand(1);
    return holds(left, yes, right, no) || holds(right, no, left, yes);
  }

  // The test that alone leads to a block which changes nothing but for `allowed`; or null.
  static const BranchInst *testBefore(const BasicBlock *block, const Instruction *allowed) {
    const BasicBlock *before = block->getSinglePredecessor();
    auto *branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    bool hasEffects = any_of(
        *block, [&](const Instruction &each) { return &each != allowed && writesMemory(each); });
    return branch && branch->isConditional() && !hasEffects ? branch : nullptr;
  }

  // `x = a > x ? a : x`.
  bool isChoiceOfBranches(const PHINode &join) {
    const BranchInst *test = testBefore(join.getIncomingBlock(0), nullptr);
    return test && join.getNumIncomingValues() == 2 &&
           test == testBefore(join.getIncomingBlock(1), nullptr) &&
           chooses(test->getCondition(), join.getIncomingValueForBlock(test->getSuccessor(0)),
                   join.getIncomingValueForBlock(test->getSuccessor(1)));
  }

  // `if (a > x) x = a;`.
  bool isConditionalExtreme(const StoreInst &store) {
    const BranchInst *test = testBefore(store.getParent(), &store);
    return test && test->getSuccessor(1) == store.getParent()->getSingleSuccessor() &&
           chooses(test->getCondition(), store.getValueOperand(), nullptr);
  }
};

} // namespace

accumulation accumulationOf(ArrayRef<const AddressUse *> uses, uint64_t size, bool isSigned) {
  SmallPtrSet<const Value *, 8> reads;
  for (const AddressUse *use : uses)
    if (use->kind == AddressUse::Reads)
      reads.insert(use->at);
  for (int each = ACCUMULATES_SUM; each < ACCUMULATION_COUNT; each++) {
    Folding folding = {accumulation(each), size * 8, isSigned, reads};
    auto fits = [&](const AddressUse *use) {
      auto *store = use->kind == AddressUse::Writes ? dyn_cast<StoreInst>(use->at) : nullptr;
      return use->leadingBytes >= size && (store ? folding.folds(store->getValueOperand()) ||
                                                       folding.isConditionalExtreme(*store)
                                                 : use->kind == AddressUse::Reads);
    };
    if (all_of(uses, fits) && folding.unexplained.empty())
      return accumulation(each);
  }
  return ACCUMULATES_NOT;
}

} // namespace archer
