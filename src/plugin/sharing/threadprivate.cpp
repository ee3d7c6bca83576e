// Marks the uses of threadprivate variables, by which the library finds a missing `copyin`.
#include "describe/constructs.h"
#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

// The variable, if the instruction gives the address of the thread's copy of it.
GlobalVariable *threadLocalOf(Instruction &instruction) {
  enum { Original = 2 };
  StringRef callee = calleeName(&instruction);
  if (callee == "__kmpc_threadprivate_cached")
    return dyn_cast<GlobalVariable>(instruction.getOperand(Original));
  if (callee.starts_with("llvm.threadlocal.address"))
    return dyn_cast<GlobalVariable>(instruction.getOperand(0));
  if (callee.starts_with("_ZTW")) // The wrapper of one that another unit may initialize.
    for (Instruction &each : instructions(cast<CallBase>(instruction).getCalledFunction()))
      if (GlobalVariable *variable = threadLocalOf(each))
        return variable;
  return nullptr;
}

// clang compiles `threadprivate` as it does `thread_local`, which programs do set for one thread
// alone. Only the text tells them apart, and that C wraps no other variable.
bool isThreadprivate(const GlobalVariable &variable) {
  const Module &module = *variable.getParent();
  StringRef name = variable.getName();
  if (!variable.isThreadLocal() || (StringRef(module.getSourceFileName()).ends_with(".c") &&
                                    module.getFunction("_ZTW" + utostr(name.size()) + name.str())))
    return true;
  SmallVector<DIGlobalVariableExpression *, 1> described;
  variable.getDebugInfo(described);
  auto source =
      described.empty() ? nullptr : readSource(module, *described[0]->getVariable()->getFile());
  for (StringRef rest = source ? source->getBuffer() : ""; !rest.empty();) {
    rest = rest.split("threadprivate").second;
    if (rest.split(')').first.contains(described[0]->getVariable()->getName()))
      return true;
  }
  return false;
}

} // namespace

void markThreadprivates(Module &module, Constructs &constructs) {
  MapVector<GlobalVariable *, SmallVector<Instruction *>> copies;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (GlobalVariable *variable =
              function.getName().starts_with("_ZTW") ? nullptr : threadLocalOf(instruction))
        copies[variable].push_back(&instruction);
  for (auto &[variable, addresses] : copies) {
    // Another unit may know more, so the writes of one that it can reach are always marked.
    bool marksReads = isThreadprivate(*variable), isLocal = variable->hasLocalLinkage();
    uint32_t symbol =
        xxh3_64bits((isLocal ? module.getSourceFileName() : "") + variable->getName().str());
    StringRef name =
        constructs.rootName(variable).empty() ? variable->getName() : constructs.rootName(variable);
    for (Instruction *copy : addresses)
      for (const AddressUse &use : constructs.usesOf(copy).list) {
        bool isMarked =
            use.mayWrite() ? marksReads || !isLocal : marksReads && isa<LoadInst>(use.at);
        if (!isMarked)
          continue;
        IRBuilder<> builder(onFirstVisit(isa<PHINode>(use.at) ? copy->getNextNode() : use.at));
        builder.SetCurrentDebugLocation(use.at->getDebugLoc());
        if (use.mayWrite())
          addVariableMark(builder, MARK_THREADPRIVATE_WRITE, name, symbol, nullptr, nullptr, copy);
        else
          addVariableMark(builder, MARK_THREADPRIVATE_READ, name, symbol, use.at->getOperand(0),
                          ConstantExpr::getSizeOf(use.at->getType()), copy);
      }
  }
}

} // namespace archer
