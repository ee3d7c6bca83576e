#include "describe/marks.h"

namespace archer {
namespace {

constexpr StringRef PassiveMarkName = "archer.mark.passive", ActiveMarkName = "archer.mark.active";

FunctionCallee declareMark(Module &module, StringRef name) {
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
  FunctionCallee mark = module.getOrInsertFunction(name, word, pointer, pointer, word, pointer);
  auto &function = *cast<Function>(mark.getCallee());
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
      declareMark(module, role == MarkRole::Passive ? PassiveMarkName : ActiveMarkName),
      {site, address ? address : null,
       value ? builder.CreateZExtOrTrunc(value, builder.getInt64Ty()) : builder.getInt64(0),
       other ? other : null});
}

bool isPassiveMark(const Instruction &instruction) {
  return calleeName(&instruction) == PassiveMarkName;
}

bool isMark(const Instruction &instruction) {
  return isPassiveMark(instruction) || calleeName(&instruction) == ActiveMarkName;
}

bool isMark(const Instruction &instruction, mark_kind kind) {
  auto *site = isMark(instruction) ? dyn_cast<GlobalVariable>(instruction.getOperand(0)) : nullptr;
  return site && site->getInitializer()->getAggregateElement(0U)->getUniqueInteger() == kind;
}

} // namespace archer
