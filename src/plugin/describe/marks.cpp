#include "describe/marks.h"

namespace archer {
namespace {

// By their roles.
constexpr StringRef MarkNames[] = {"archer.mark.passive", "archer.mark.passive.filling",
                                   "archer.mark.active"};

FunctionCallee declareMark(Module &module, MarkRole role) {
  StringRef name = MarkNames[int(role)];
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
  FunctionCallee mark = module.getOrInsertFunction(name, word, pointer, pointer, word, pointer);
  auto &function = *cast<Function>(mark.getCallee());
  if (role == MarkRole::Filling)
    function.setOnlyAccessesInaccessibleMemOrArgMem();
  else
    function.setOnlyAccessesInaccessibleMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.addFnAttr(Attribute::NoMerge);
  markNotCaptured(function, 1);
  return mark;
}

} // namespace

void markNotCaptured(Function &function, unsigned parameter) {
#if LLVM_VERSION_MAJOR >= 21
  function.addParamAttr(parameter,
                        Attribute::getWithCaptureInfo(function.getContext(), CaptureInfo::none()));
#else
  function.addParamAttr(parameter, Attribute::NoCapture);
#endif
}

CallInst *addMark(IRBuilder<> &builder, MarkRole role, ArrayRef<uint8_t> known, Value *address,
                  Value *value, Value *other) {
  Module &module = *builder.GetInsertBlock()->getModule();
  Constant *content = ConstantDataArray::get(module.getContext(), known);
  auto *site = new GlobalVariable(module, content->getType(), /*isConstant=*/false,
                                  GlobalValue::PrivateLinkage, content, "archer.mark.site");
  site->setAlignment(Align(8));
  // The optimizer sees no store to it, and would take it for a constant.
  site->setExternallyInitialized(true);
  Value *null = Constant::getNullValue(builder.getPtrTy());
  return builder.CreateCall(
      declareMark(module, role),
      {site, address ? address : null,
       value ? builder.CreateZExtOrTrunc(value, builder.getInt64Ty()) : builder.getInt64(0),
       other ? other : null});
}

void addVariableMark(IRBuilder<> &builder, mark_kind kind, StringRef name, uint32_t fact,
                     Value *address, Value *value, Value *other) {
  variable_mark known = {{uint8_t(kind), false}, 0, fact, {}};
  copy(name.take_front(sizeof known.name - 1), known.name);
  MarkRole role = kind == MARK_PRIVATE_COPY ? MarkRole::Filling : MarkRole::Passive;
  addMark(builder, role, bytesOf(known), address, value, other);
}

Instruction *onFirstVisit(Instruction *before) {
  IRBuilder<> builder(&*before->getFunction()->getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  AllocaInst *isFirst = builder.CreateAlloca(builder.getInt1Ty());
  builder.CreateStore(builder.getTrue(), isFirst);
  builder.SetInsertPoint(before);
  Value *wasFirst = builder.CreateLoad(builder.getInt1Ty(), isFirst);
  builder.CreateStore(builder.getFalse(), isFirst);
  return SplitBlockAndInsertIfThen(wasFirst, before, false);
}

bool isPassiveMark(const Instruction &instruction) {
  return calleeName(&instruction).starts_with(MarkNames[int(MarkRole::Passive)]);
}

bool isMark(const Instruction &instruction) {
  return is_contained(MarkNames, calleeName(&instruction));
}

bool isMark(const Instruction &instruction, mark_kind kind) {
  auto *site = isMark(instruction) ? dyn_cast<GlobalVariable>(instruction.getOperand(0)) : nullptr;
  return site && site->getInitializer()->getAggregateElement(0U)->getUniqueInteger() == kind;
}

} // namespace archer
