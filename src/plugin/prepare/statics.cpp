// A static temporary is written before it is read. The optimizer forwards the value, finds that the
// variable is never read, and removes it, although the threads of an unoptimized build race on it.
#include "passes.h"

namespace archer {
namespace {

// Such a variable cannot race, and the optimizer may go on taking it for a constant.
bool isOnlyLoaded(const Value *address) {
  return all_of(address->users(), [](const User *user) {
    return isa<LoadInst>(user) || (isa<GEPOperator>(user) && isOnlyLoaded(user));
  });
}

} // namespace

// Under LTO the same can befall any variable of the program, so linkage does not matter.
void keepStatics(Module &module) {
  SmallVector<GlobalValue *> kept;
  for (GlobalVariable &variable : module.globals()) {
    bool isOfProgram = !variable.isDeclarationForLinker() && !variable.hasPrivateLinkage() &&
                       !variable.hasAppendingLinkage();
    if (isOfProgram && !variable.isConstant() && !variable.isThreadLocal() &&
        !isOnlyLoaded(&variable))
      kept.push_back(&variable);
  }
  appendToCompilerUsed(module, kept);
}

} // namespace archer
