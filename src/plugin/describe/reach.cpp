// A clause gives a copy only to the uses of a variable in the construct's own text. A global can
// also be reached from the functions that the construct calls, and through any pointer that
// another file has made.
#include "describe/constructs.h"
#include "passes.h"

namespace archer {
namespace {

constexpr size_t MostCallees = 200;

// Whether a function that is defined elsewhere is known to run none of the program's code.
bool staysInLibrary(const Function &callee) {
  return callee.isIntrinsic() || isArithmetic(callee) ||
         startsWithAny(callee.getName(), {"omp_", "__kmpc_"}) ||
         is_contained<StringRef>({"abs", "labs", "printf"}, callee.getName());
}

bool isThroughUnknownPointer(const Construct &construct, const Instruction &access) {
  const Value *pointer = getLoadStorePointerOperand(&access);
  auto isOfVariable = [&](const ConstructVariable &variable) {
    return any_of(variable.inside, [&](const AddressUse *use) { return use->at == &access; });
  };
  return pointer && !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(pointer)) &&
         none_of(construct.variables, isOfVariable);
}

} // namespace

bool mayReachIndirectly(const Construct &construct, const AddressUses &global) {
  auto *variable = cast<GlobalVariable>(global.addresses.front());
  SmallPtrSet<const Function *, 16> users, seen;
  for (const AddressUse &use : global.list)
    users.insert(use.at->getFunction());
  SmallVector<const BasicBlock *> work(construct.blocks.begin(), construct.blocks.end());
  while (!work.empty())
    for (const Instruction &instruction : *work.pop_back_val()) {
      if (!variable->hasLocalLinkage() && isThroughUnknownPointer(construct, instruction) &&
          getLoadStoreType(const_cast<Instruction *>(&instruction)) == variable->getValueType())
        return true;
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call)
        continue;
      const Function *callee = call->getCalledFunction();
      if (!callee || bodyStartedBy(*call) || users.contains(callee) || seen.size() > MostCallees ||
          (callee->isDeclaration() ? !staysInLibrary(*callee) : callee->isInterposable()))
        return true;
      if (seen.insert(callee).second)
        append_range(work, make_pointer_range(*callee));
    }
  return false;
}

} // namespace archer
