// The calls that checks become. They go to the library, or to TSan while the module has no link to it.
#include "abi/link.h"
#include "passes.h"

namespace archer {
namespace {

// Calls that are merged have no line.
CallInst *emitCall(IRBuilder<> &builder, const Twine &name, ArrayRef<Value *> arguments) {
  auto types = map_to_vector(arguments, [](Value *value) { return value->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name.str(), FunctionType::get(builder.getVoidTy(), types, false));
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::NoMerge);
  if (DISubprogram *scope = call->getFunction()->getSubprogram(); scope && !call->getDebugLoc())
    call->setDebugLoc(DILocation::get(scope->getContext(), 0, 0, scope));
  return call;
}

Value *emitReturnAddress(IRBuilder<> &builder) {
  return builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::returnaddress,
                                 {builder.getInt32(0)});
}

void makeLocalHelper(Function &function) {
  function.setLinkage(GlobalValue::InternalLinkage);
  function.addFnAttr(Attribute::DisableSanitizerInstrumentation);
  function.addFnAttr(Attribute::NoInline);
  function.setDoesNotThrow();
}

// Passes its arguments on to the library, or else each piece to TSan.
void definePieces(Function &function, bool writes) {
  makeLocalHelper(function);
  auto newBlock = [&] { return BasicBlock::Create(function.getContext(), "", &function); };
  BasicBlock *entry = newBlock(), *forward = newBlock(), *test = newBlock(), *body = newBlock(),
             *end = newBlock();
  IRBuilder<> builder(entry);
  Value *library = emitLinkFunction(builder, writes ? offsetof(struct link, write)
                                                    : offsetof(struct link, read));
  builder.CreateCondBr(builder.CreateIsNotNull(library), forward, test);
  builder.SetInsertPoint(forward);
  builder
      .CreateCall(function.getFunctionType(), library,
                  SmallVector<Value *>(make_pointer_range(function.args())))
      ->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRetVoid();

  builder.SetInsertPoint(test);
  PHINode *index = builder.CreatePHI(builder.getInt64Ty(), 2);
  Value *size = function.getArg(1), *count = function.getArg(2);
  builder.CreateCondBr(
      builder.CreateAnd(builder.CreateIsNotNull(size), builder.CreateICmpULT(index, count)), body,
      end);
  builder.SetInsertPoint(body);
  Value *address = builder.CreateGEP(builder.getInt8Ty(), function.getArg(0),
                                     builder.CreateMul(index, function.getArg(3)));
  emitCall(builder, writes ? "__tsan_write_range_pc" : "__tsan_read_range_pc",
           {address, size, emitReturnAddress(builder)});
  index->addIncoming(builder.getInt64(0), entry);
  index->addIncoming(builder.CreateAdd(index, builder.getInt64(1)), body);
  builder.CreateBr(test);
  IRBuilder<>(end).CreateRetVoid();
}

} // namespace

void emitCheck(const Check &check, Instruction *before) {
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(check.location);
  CallInst *call = emitCall(builder, check.writes ? "__archer_write.local" : "__archer_read.local",
                            {check.address, check.size, check.count, check.stride});
  if (Function *callee = call->getCalledFunction(); callee && callee->isDeclaration())
    definePieces(*callee, check.writes);
}

void emitChecks(Checks &checks) {
  for (Check &check : checks) {
    Instruction *before = check.before;
    if (!check.view.isChecked) {
      check.view = emitView(before);
      before = SplitBlockAndInsertIfThen(check.view.isChecked, before, false);
    }
    // A lane of a masked access.
    if (auto *isLive = dyn_cast<ZExtInst>(check.count);
        isLive && isLive->getSrcTy()->isIntegerTy(1)) {
      before = SplitBlockAndInsertIfThen(isLive->getOperand(0), before, false);
      check.count = ConstantInt::get(isLive->getType(), 1);
    }
    emitCheck(check, unlessInView(check, before));
  }
}

void emitSanitizerCopy(Instruction &copyOrFill) {
  auto &call = cast<MemIntrinsic>(copyOrFill);
  auto *copy = dyn_cast<MemTransferInst>(&call);
  if (call.getDestAddressSpace() || (copy && copy->getSourceAddressSpace()))
    return;
  IRBuilder<> builder(&call);
  StringRef name = !copy ? "memset" : isa<MemMoveInst>(call) ? "memmove" : "memcpy";
  Value *source =
      copy ? copy->getRawSource() : builder.CreateZExt(call.getArgOperand(1), builder.getInt32Ty());
  emitCall(builder, "__tsan_" + name,
           {call.getRawDest(), source, builder.CreateZExt(call.getLength(), builder.getInt64Ty())});
  call.eraseFromParent();
}

// TSan learns where a call stands from its callee. A runtime is not instrumented, so what it
// copies and allocates would be blamed on the caller's caller.
void emitRuntimeFrame(CallBase &call) {
  IRBuilder<> builder(&call);
  Function *enter = emitCall(builder, "__archer_enter.local", {})->getCalledFunction();
  auto *invoke = dyn_cast<InvokeInst>(&call);
  builder.SetInsertPoint(
      invoke ? &*SplitEdge(call.getParent(), invoke->getNormalDest())->getFirstInsertionPt()
             : call.getNextNode());
  emitCall(builder, "__tsan_func_exit", {});
  if (!enter->isDeclaration())
    return;
  makeLocalHelper(*enter);
  IRBuilder<> body(BasicBlock::Create(call.getContext(), "", enter));
  emitCall(body, "__tsan_func_entry", {emitReturnAddress(body)});
  body.CreateRetVoid();
}

// TSan's pass would also have the unchecked clone enter and leave its call stack.
void emitFrame(Function &function, const Clones &clones) {
  function.addFnAttr(Attribute::DisableSanitizerInstrumentation);
  BasicBlock *checked = function.getEntryBlock().getTerminator()->getSuccessor(0);
  IRBuilder<> builder(checked, checked->getFirstInsertionPt());
  emitCall(builder, "__tsan_func_entry", {emitReturnAddress(builder)});
  for (BasicBlock &block : function)
    if (!clones.unchecked.contains(&block) && isa<ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(block.getTerminator());
      emitCall(builder, "__tsan_func_exit", {});
    }
}

} // namespace archer
