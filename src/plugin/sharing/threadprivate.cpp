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
  const DIVariable *debug = debugVariableOf(variable);
  auto source = debug ? readSource(module, *debug->getFile()) : nullptr;
  for (StringRef rest = source ? source->getBuffer() : ""; !rest.empty();) {
    rest = rest.split("threadprivate").second;
    if (rest.split(')').first.contains(debug->getName()))
      return true;
  }
  return false;
}

// One mark for each function and variable, so that hot loops stay free of them.
void markUses(GlobalVariable &variable, ArrayRef<Instruction *> copies, Constructs &constructs) {
  const Module &module = *variable.getParent();
  uint32_t symbol = xxh3_64bits((variable.hasLocalLinkage() ? module.getSourceFileName() : "") +
                                variable.getName().str());
  if (any_of(copies, [&](Instruction *copy) { return constructs.usesOf(copy).mayWrite; })) {
    IRBuilder<> builder(&*copies[0]->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return addVariableMark(builder, MARK_THREADPRIVATE_WRITE, "", symbol, nullptr);
  }
  auto &uses = constructs.usesOf(copies[0]).list;
  auto read = find_if(reverse(uses), [](const AddressUse &use) { return isa<LoadInst>(use.at); });
  if (read == uses.rend() || !isThreadprivate(variable))
    return;
  IRBuilder<> builder(onFirstVisit(read->at));
  builder.SetCurrentDebugLocation(read->at->getDebugLoc());
  StringRef name = constructs.rootName(&variable);
  addVariableMark(builder, MARK_THREADPRIVATE_READ, name.empty() ? variable.getName() : name,
                  symbol, read->at->getOperand(0), ConstantExpr::getSizeOf(read->at->getType()),
                  copies[0]);
}

} // namespace

void markThreadprivates(Module &module, Constructs &constructs) {
  for (Function &function : module) {
    MapVector<GlobalVariable *, SmallVector<Instruction *>> copies;
    for (Instruction &instruction : instructions(function))
      if (GlobalVariable *variable = threadLocalOf(instruction))
        copies[variable].push_back(&instruction);
    if (!function.getName().starts_with("_ZTW"))
      for (auto &[variable, addresses] : copies)
        markUses(*variable, addresses, constructs);
  }
}

} // namespace archer
