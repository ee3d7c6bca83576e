// For `copyin`, flang has every thread assign the primary thread's copy to its own. The primary
// thread thus writes what the others read. clang compares the two addresses first, and so do we.
#include "passes.h"

namespace archer {
namespace {

bool isThreadprivateCopy(const Value *address) {
  return address->getType()->isPointerTy() &&
         calleeName(getUnderlyingObject(address, 0)) == "__kmpc_threadprivate_cached";
}

// The rank of the array that the runtime is asked to assign to, or 0.
uint64_t rankOfAssignment(const Instruction &instruction) {
  enum { DIMENSIONS_MEMBER = 7 };
  StringRef callee = calleeName(&instruction);
  if (callee != "_FortranAAssign" && callee != "_FortranAAssignTemporary")
    return 0;
  const auto *descriptor = dyn_cast<AllocaInst>(instruction.getOperand(0));
  const auto *type = descriptor ? dyn_cast<StructType>(descriptor->getAllocatedType()) : nullptr;
  if (!type || type->getNumElements() <= DIMENSIONS_MEMBER || !instruction.use_empty())
    return 0;
  const auto *dimensions = dyn_cast<ArrayType>(type->getElementType(DIMENSIONS_MEMBER));
  return dimensions ? dimensions->getNumElements() : 0;
}

// Emits whether two of Fortran's descriptors differ in their address, their rank or a stride.
Value *emitDescriptorsDiffer(IRBuilder<> &builder, Value *to, Value *from, uint64_t rank) {
  enum { RANK_BYTE = 20, FIRST_STRIDE_BYTE = 40, BYTES_OF_DIMENSION = 24 };
  auto differsAt = [&](uint64_t offset, Type *type) {
    Type *byte = builder.getInt8Ty();
    Value *ours = builder.CreateLoad(type, builder.CreateConstGEP1_64(byte, to, offset));
    Value *theirs = builder.CreateLoad(type, builder.CreateConstGEP1_64(byte, from, offset));
    return builder.CreateICmpNE(ours, theirs);
  };
  Value *differ = differsAt(0, builder.getPtrTy());
  differ = builder.CreateOr(differ, differsAt(RANK_BYTE, builder.getInt8Ty()));
  // The descriptor of a scalar has no strides to read.
  from = builder.CreateSelect(differ, to, from);
  for (uint64_t i = 0; i < rank; i++)
    differ = builder.CreateOr(
        differ, differsAt(FIRST_STRIDE_BYTE + i * BYTES_OF_DIMENSION, builder.getInt64Ty()));
  return differ;
}

// Emits whether the instruction changes anything, if it may be part of a `copyin`.
Value *emitIsNeeded(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  Value *to = nullptr, *from = nullptr;
  if (auto *store = dyn_cast<StoreInst>(&instruction); store && store->isSimple()) {
    to = store->getPointerOperand();
    auto *load = dyn_cast<LoadInst>(store->getValueOperand());
    from = load && load->getNextNode() == store ? load->getPointerOperand() : nullptr;
  } else if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) {
    to = copy->getRawDest();
    from = copy->getRawSource();
  } else if (uint64_t rank = rankOfAssignment(instruction)) {
    return emitDescriptorsDiffer(builder, instruction.getOperand(0), instruction.getOperand(1),
                                 rank);
  }
  bool copiesIn = from && isThreadprivateCopy(to) && !isThreadprivateCopy(from);
  return copiesIn ? builder.CreateICmpNE(to, from) : nullptr;
}

// The copies come before the region's first barrier.
SmallVector<Instruction *> beforeFirstBarrier(Function &region) {
  auto isBarrier = [](const Instruction &each) { return calleeName(&each) == "__kmpc_barrier"; };
  SmallVector<Instruction *> found;
  for (BasicBlock *block : depth_first(&region))
    if (found.empty() && any_of(*block, isBarrier))
      for (BasicBlock *before : inverse_depth_first(block))
        append_range(found, make_pointer_range(*before));
  return found;
}

} // namespace

void skipSelfCopies(Module &module) {
  for (Function &region : module) {
    if (region.isDeclaration() || !region.getName().contains("..omp_par"))
      continue;
    SmallVector<Instruction *> candidates = beforeFirstBarrier(region);
    if (none_of(candidates, isThreadprivateCopy))
      continue;
    for (Instruction *instruction : candidates)
      if (Value *isNeeded = emitIsNeeded(*instruction)) {
        Instruction *end = SplitBlockAndInsertIfThen(isNeeded, instruction, false);
        instruction->moveBefore(*end->getParent(), end->getIterator());
      }
  }
}

} // namespace archer
