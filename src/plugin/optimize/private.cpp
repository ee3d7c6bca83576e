// Like TSan's pass, the plugin skips a local variable whose address never escapes.
#include "describe/marks.h"
#include "passes.h"

namespace archer {

Objects privateObjectsOf(Function &function) {
  enum { MostUses = 2000 };
  Objects objects;
  // libomp only fills in the bounds of a loop.
  for (Instruction &each : instructions(function))
    if (startsWithAny(calleeName(&each), {"__kmpc_for_static_init", "__kmpc_dispatch_next"}))
      for (Argument &argument : cast<CallBase>(each).getCalledFunction()->args())
        if (argument.getType()->isPointerTy())
          markNotCaptured(*argument.getParent(), argument.getArgNo());
  for (const Instruction &each : instructions(function))
#if LLVM_VERSION_MAJOR >= 21
    if (isa<AllocaInst>(each) && !PointerMayBeCaptured(&each, /*ReturnCaptures=*/true, MostUses))
#else
    if (isa<AllocaInst>(each) &&
        !PointerMayBeCaptured(&each, /*ReturnCaptures=*/true, /*StoreCaptures=*/true, MostUses))
#endif
      objects.insert(&each);
  return objects;
}

bool isPrivate(const Value *address, const Objects &objects) {
  SmallVector<const Value *, 4> underlying;
  getUnderlyingObjects(address, underlying);
  return all_of(underlying, [&](const Value *object) {
    auto *global = dyn_cast<GlobalVariable>(object);
    // Counters of --coverage and -fprofile-generate race by design.
    bool exempt = global && (global->isConstant() ||
                             startsWithAny(global->getName(), {"__llvm_gc", "__profc_"}));
    return exempt || objects.contains(object);
  });
}

} // namespace archer
