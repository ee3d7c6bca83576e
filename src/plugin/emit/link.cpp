// The code that reads the module's `struct link`; see abi/link.h. The link is weak here, so that an
// object also links without the bridge, and is then checked in full by TSan.
#include "abi/link.h"
#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

Constant *linkOf(IRBuilder<> &builder) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Type *type = ArrayType::get(builder.getInt8Ty(), sizeof(struct link));
  return module.getOrInsertGlobal(ABI_TEXT(ABI_LINK), type, [&] {
    auto *variable = new GlobalVariable(module, type, false, GlobalValue::WeakAnyLinkage,
                                        Constant::getNullValue(type), ABI_TEXT(ABI_LINK));
    variable->setAlignment(Align(8));
    variable->setVisibility(GlobalValue::HiddenVisibility);
    return variable;
  });
}

Triple::ArchType architectureOf(const Instruction &instruction) {
  return Triple(instruction.getModule()->getTargetTriple()).getArch();
}

Value *emitAllSet(IRBuilder<> &builder, const Check &check, Value *address, Value *origin) {
  unsigned size = check.constantSize();
  bool isInWords = check.alignment >= 8, isInOneWord = check.alignment >= size && size <= 8;
  unsigned width = isInWords || isInOneWord ? std::max<unsigned>(PowerOf2Ceil(size), 8) : 64;
  Value *bits = loadUnchecked(builder, builder.getIntNTy(width),
                              builder.CreatePtrAdd(origin, builder.CreateLShr(address, 3)));
  if (!isInWords) {
    bits = builder.CreateZExt(bits, builder.getIntNTy(std::max(width, 32U)));
    bits = builder.CreateLShr(bits,
                              builder.CreateAnd(builder.CreateTrunc(address, bits->getType()), 7));
  }
  Value *needed = ConstantInt::get(bits->getType(), maskTrailingOnes<uint64_t>(size));
  return builder.CreateICmpEQ(builder.CreateAnd(bits, needed), needed);
}

} // namespace

Value *emitLinkFunction(IRBuilder<> &builder, size_t offset) {
  return loadUnchecked(builder, builder.getPtrTy(), linkOf(builder), offset);
}

// The view is reached by its distance from the thread pointer. A thread-local of the module's own
// would be slow in a shared library, or else could make dlopen fail.
View emitView(Instruction *before) {
  IRBuilder<> builder(before);
  // Only on these is the word at the thread pointer never zero.
  if (architectureOf(*before) != Triple::x86_64 && architectureOf(*before) != Triple::aarch64)
    return {builder.getTrue(), nullptr, nullptr};
  auto load = [&](Type *type, Value *address, size_t offset) {
    LoadInst *value = loadUnchecked(builder, type, address, offset);
    value->setVolatile(true);
    return value;
  };
  // The library sets the mask last, and x86 keeps the order of loads.
  Value *mask = load(builder.getInt64Ty(), linkOf(builder), offsetof(struct link, slot_mask));
  Value *offset = load(builder.getInt64Ty(), linkOf(builder), offsetof(struct link, view_offset));
  Value *base = builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::thread_pointer, {});
  Value *slots = load(builder.getPtrTy(), builder.CreatePtrAdd(base, offset), 0);
  return {builder.CreateIsNotNull(slots), slots, mask};
}

Instruction *unlessInView(const Check &check, Instruction *before) {
  bool fits =
      check.isOnePiece() && check.constantSize() && check.constantSize() <= VIEW_WIDEST_ACCESS;
  if (!fits || before->getFunction()->hasOptNone() || architectureOf(*before) != Triple::x86_64)
    return before;
  BasicBlock *head = before->getParent(), *rest = head->splitBasicBlock(before);
  BasicBlock *test = BasicBlock::Create(head->getContext(), "", head->getParent(), rest);
  BasicBlock *miss = BasicBlock::Create(head->getContext(), "", head->getParent(), rest);
  MDNode *likely = MDBuilder(head->getContext()).createBranchWeights(1000, 1);
  head->getTerminator()->eraseFromParent();

  IRBuilder<> builder(head);
  builder.SetCurrentDebugLocation(check.location);
  Type *word = builder.getInt64Ty();
  Value *address = builder.CreatePtrToInt(check.address, word);
  Value *number =
      builder.CreateAnd(builder.CreateLShr(address, Log2_32(VIEW_PAGE_BYTES)), check.view.slotMask);
  Value *slot = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(page_slot)),
                                  check.view.slots, number);
  size_t bits = check.writes ? offsetof(page_slot, written) : offsetof(page_slot, read);
  Value *lastByte = loadUnchecked(builder, word, slot, bits + offsetof(page_bits, last_byte));
  Value *isOfPage = builder.CreateICmpEQ(lastByte, builder.CreateOr(address, VIEW_PAGE_BYTES - 1));
  builder.CreateCondBr(isOfPage, test, miss, likely);

  builder.SetInsertPoint(test);
  Value *origin =
      loadUnchecked(builder, builder.getPtrTy(), slot, bits + offsetof(page_bits, origin));
  builder.CreateCondBr(emitAllSet(builder, check, address, origin), rest, miss, likely);
  builder.SetInsertPoint(miss);
  return builder.CreateBr(rest);
}

void emitMarkCall(CallInst &mark) {
  IRBuilder<> builder(&mark);
  BasicBlock *head = mark.getParent();
  Value *isSilenced = loadUnchecked(builder, builder.getInt8Ty(), mark.getArgOperand(0),
                                    offsetof(mark_site, is_silenced));
  Value *listener = emitLinkFunction(builder, offsetof(struct link, mark));
  Value *isHeard =
      builder.CreateAnd(builder.CreateIsNull(isSilenced), builder.CreateIsNotNull(listener));
  Instruction *heard = emitRarely(isHeard, &mark);
  PHINode *answer = IRBuilder<>(&mark).CreatePHI(mark.getType(), 2);
  mark.replaceAllUsesWith(answer);
  answer->addIncoming(builder.getInt64(0), head);
  answer->addIncoming(&mark, heard->getParent());
  mark.moveBefore(*heard->getParent(), heard->getIterator());
  mark.setCalledOperand(listener);
  mark.setTailCallKind(CallInst::TCK_NoTail); // Its site is its return address.
  mark.setAttributes(AttributeList::get(mark.getContext(), AttributeList::FunctionIndex,
                                        {Attribute::NoUnwind, Attribute::NoMerge}));
}

void emitUnitCount(Module &module) {
  enum { PriorityOfSanitizer = 0 };
  if (Triple(module.getTargetTriple()).getArch() != Triple::x86_64)
    return;
  Function *count = createSanitizerCtor(module, "archer.module_ctor");
  count->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  IRBuilder<> builder(&count->front().front());
  Value *units = builder.CreateConstGEP1_64(builder.getInt8Ty(), linkOf(builder),
                                            offsetof(struct link, units));
  Value *before = builder.CreateLoad(builder.getInt64Ty(), units);
  builder.CreateStore(builder.CreateAdd(before, builder.getInt64(1)), units);
  appendToGlobalCtors(module, count, PriorityOfSanitizer);
}

} // namespace archer
