// Has the accesses of each `simd` loop tell the library their iteration, so that it can find a
// dependence between lanes. This must precede the optimizer, which removes such dependences or
// relies on their absence.
#include "describe/constructs.h"
#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

// Only debug information tells the user's variables from the copies that clauses make.
using Declarations = DenseMap<const Value *, const DILocalVariable *>;

bool isSharedByLanes(const DILocalVariable *variable, const Loop &loop) {
  DebugLoc start = loop.getStartLoc();
  return variable && !variable->isArtificial() && start &&
         variable->getFile() == start->getFile() && variable->getLine() < start.getLine();
}

// `#pragma clang loop` leaves the same metadata, but promises nothing and has no such counter.
// clang loads it from a variable, and flang keeps it in a phi.
Instruction *findCounter(const Loop &loop, const Declarations &declarations) {
  if (!getBooleanLoopAttribute(&loop, "llvm.loop.vectorize.enable"))
    return nullptr;
  if (loop.getHeader()->front().getName().starts_with("omp_loop.iv"))
    return &loop.getHeader()->front();
  for (Instruction &instruction : *loop.getHeader())
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      if (auto *variable = declarations.lookup(load->getPointerOperand()))
        if (variable->getName() == ".omp.iv")
          return load;
  return nullptr;
}

// clang keeps `simdlen` if there is one, which is at most `safelen`, and marks the accesses as
// independent if there is no `safelen`.
unsigned safeLength(const Loop &loop) {
  if (findOptionMDForLoop(&loop, "llvm.loop.parallel_accesses"))
    return LANES_MOST;
  int width = getIntLoopAttribute(&loop, "llvm.loop.vectorize.width", LANES_MOST);
  return std::min<unsigned>(width, LANES_MOST);
}

// Memory that each lane has for itself is recognized by lying in the function's frame. It lies
// elsewhere in a task, under `allocate`, inside a private object, and if the loop allocates it.
bool hasPrivateHeapMemory(const Loop &loop, const Declarations &declarations) {
  for (auto &[address, declaration] : declarations) {
    auto *variable = dyn_cast_or_null<AllocaInst>(address);
    bool isObject = variable && variable->getAllocatedType()->isStructTy();
    if (declaration->getName() == ".privates." ||
        (declaration->isArtificial() && (isObject || !variable)))
      return true;
  }
  auto frees = [](const Instruction &each) {
    StringRef name = calleeName(&each);
    return name.contains("free") || name.starts_with("_Zd") || name.ends_with("D1Ev") ||
           name.ends_with("D2Ev");
  };
  return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, frees); });
}

// flang does not mark its private copies, so any block that the function allocates may be one.
bool allocates(const Instruction &instruction) {
  return calleeName(&instruction).contains_insensitive("alloc") ||
         startsWithAny(calleeName(&instruction), {"_FortranAAssign", "_FortranAInitialize"});
}

bool isExamined(const Value *address, const Value *object, const Loop &loop, bool isFortran,
                const Declarations &declarations) {
  if (isFortran) {
    auto *element = dyn_cast<GetElementPtrInst>(address);
    return element && !element->hasAllConstantIndices() && !isa<AllocaInst>(object);
  }
  // Compilers keep a scalar in a register, where they do see its dependences.
  if (object == address && !isa<CallBase, LoadInst>(object))
    return false;
  return !isa<AllocaInst>(object) || isSharedByLanes(declarations.lookup(object), loop);
}

void markLoop(Loop &loop, const LoopInfo &loops, Instruction &counter,
              const Declarations &declarations) {
  Function &function = *counter.getFunction();
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  builder.SetCurrentDebugLocation(loop.getStartLoc());
  lane_access known = {};
  known.site.kind = MARK_SIMD_LOOP;
  known.loop = xxh3_64bits(function.getName()) + function.getParent()->global_size();
  known.safe_length = safeLength(loop);
  addMark(builder, MarkRole::Active, bytesOf(known));
  known.site.kind = MARK_LANE_ACCESS;
  LoopBlocksRPO blocks(&loop);
  blocks.perform(&loops);
  for (BasicBlock *block : drop_begin(blocks)) {
    for (Instruction &access : *block) {
      Value *address = getLoadStorePointerOperand(&access);
      if (!address || access.isAtomic() || address->getType() != builder.getPtrTy())
        continue;
      const Value *object = getUnderlyingObject(address, /*MaxLookup=*/0);
      bool isLocal = isa<AllocaInst>(object);
      if (!isExamined(address, object, loop, isa<PHINode>(counter), declarations))
        continue;
      builder.SetInsertPoint(&access);
      Value *frame = isLocal ? nullptr
                             : builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::frameaddress,
                                                       builder.getInt32(0));
      known.position += known.position < UINT16_MAX;
      known.writes = isa<StoreInst>(access);
      addMark(builder, MarkRole::Passive, bytesOf(known), address, &counter, frame);
    }
  }
}

} // namespace

void markLanes(Function &function) {
  auto isAnnotated = [](const BasicBlock &block) {
    return block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
  };
  auto isMarked = [](const Instruction &each) { return isMark(each, MARK_SIMD_LOOP); };
  if (none_of(function, isAnnotated) || any_of(instructions(function), isMarked))
    return;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  Declarations declarations;
  visitDeclarations(function, [&](const DILocalVariable *variable, Value *address, auto) {
    if (address && !isa<UndefValue>(address))
      declarations[address] = variable;
  });
  for (Loop *loop : loops.getLoopsInPreorder()) {
    Instruction *counter = findCounter(*loop, declarations);
    auto isSimd = [&](const Loop *inner) { return findCounter(*inner, declarations); };
    if (counter && loop->getLoopPreheader() && safeLength(*loop) > 1 &&
        count_if(loop->getLoopsInPreorder(), isSimd) == 1 &&
        !hasPrivateHeapMemory(*loop, declarations) &&
        !(isa<PHINode>(counter) && any_of(instructions(function), allocates)))
      markLoop(*loop, loops, *counter, declarations);
    // flang would warn that it cannot vectorize the loop. clang is still free to, in the unchecked clone.
    if (isa_and_nonnull<PHINode>(counter))
      loop->setLoopID(makePostTransformationMetadata(function.getContext(), loop->getLoopID(),
                                                     {"llvm.loop.vectorize.enable"}, {}));
  }
}

} // namespace archer
