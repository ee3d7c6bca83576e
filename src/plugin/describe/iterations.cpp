// Lets the library find two iterations of a worksharing loop that conflict although one thread ran
// both. The loop gets a copy whose accesses leave marks, which runs for as long as the library asks;
// the loop itself stays as fast as it was. Only a loop with an irregular store keeps its copy, since
// a regular dependence also crosses from one thread's share into the next, where TSan finds it.
#include "describe/marks.h"
#include "describe/uniformity.h"
#include "passes.h"

namespace archer {
namespace {

enum { MostInstructions = 2500, LargestInlinedVariable = 256 };

// A static schedule with a chunk size fixes each iteration's thread, and programs rely on that.
bool dealsFreely(const Instruction &instruction) {
  enum { Schedule = 2, Modifiers = 3 << 29, Static = 34, Dynamic = 35, Guided = 36 };
  StringRef name = calleeName(&instruction);
  bool deals = startsWithAny(name, {"__kmpc_for_static_init", "__kmpc_dispatch_init"});
  auto *schedule = deals ? dyn_cast<ConstantInt>(instruction.getOperand(Schedule)) : nullptr;
  return schedule && is_contained({Static, Dynamic, Guided}, schedule->getZExtValue() & ~Modifiers);
}

// A copy of a construct would be a second construct to every other check.
bool isCopyable(const Instruction &instruction) {
  StringRef name = calleeName(&instruction);
  auto *call = dyn_cast<CallBase>(&instruction);
  bool isConstruct = name.starts_with("__kmpc_") && !name.ends_with("thread_num") &&
                     !name.ends_with("critical") && !name.contains("threadprivate");
  return !isConstruct && !instruction.getParent()->hasAddressTaken() &&
         !(call && (call->cannotDuplicate() || call->isInlineAsm()));
}

// The variable in which the runtime leaves the first iteration of the thread's share or chunk.
AllocaInst *lowerBoundOf(CallBase &init) {
  enum { OfStaticInit = 4, OfDispatchNext = 3 };
  if (calleeName(&init).contains("static"))
    return dyn_cast<AllocaInst>(init.getArgOperand(OfStaticInit));
  for (BasicBlock *block : {init.getParent(), init.getParent()->getSingleSuccessor()})
    if (block)
      for (Instruction &each : *block)
        if (calleeName(&each).starts_with("__kmpc_dispatch_next"))
          return dyn_cast<AllocaInst>(each.getOperand(OfDispatchNext));
  return nullptr;
}

// clang copies the lower bound to a counter that the loop's header loads. flang adds it to a phi.
std::optional<WorksharingLoop> findLoop(AllocaInst &lowerBound, const LoopInfo &loops) {
  for (User *load : lowerBound.users())
    for (User *user : load->users()) {
      auto *phi = user->getNumOperands() ? dyn_cast<PHINode>(user->getOperand(0)) : nullptr;
      Loop *loop = phi ? loops.getLoopFor(phi->getParent()) : nullptr;
      if (loop && phi->getName().starts_with("omp_loop.iv") && phi->getParent()->size() == 2)
        return {{DemotePHIToStack(phi), &lowerBound, loop->getHeader(), to_vector(loop->blocks())}};
      auto *counter = isa<StoreInst>(user) ? dyn_cast<AllocaInst>(user->getOperand(1)) : nullptr;
      if (!counter)
        continue;
      for (Loop *each : loops.getLoopsInPreorder())
        if (auto *first = dyn_cast<LoadInst>(&each->getHeader()->front());
            first && first->getPointerOperand() == counter)
          return {{counter, nullptr, each->getHeader(), to_vector(each->blocks())}};
    }
  return std::nullopt;
}

bool isCopyable(const WorksharingLoop &loop) {
  SmallPtrSet<const BasicBlock *, 32> blocks(loop.blocks.begin(), loop.blocks.end());
  auto isInside = [&](const User *user) {
    return blocks.contains(cast<Instruction>(user)->getParent());
  };
  size_t size = 0;
  for (const BasicBlock *block : loop.blocks) {
    size += block->size();
    auto hasPhi = [&](auto *next) { return !blocks.contains(next) && isa<PHINode>(next->front()); };
    if (any_of(successors(block), hasPhi) || !all_of(*block, [&](const Instruction &each) {
          return isCopyable(each) && all_of(each.users(), isInside);
        }))
      return false;
  }
  return size < MostInstructions && !isa<PHINode>(loop.header->front());
}

bool canInline(CallBase &call) {
  Function *callee = call.getCalledFunction(), *caller = call.getFunction();
  if (!callee || callee->isDeclaration() || callee->isInterposable() || callee == caller)
    return false;
  auto isLight = [&](const Instruction &each) {
    auto *variable = dyn_cast<AllocaInst>(&each);
    auto size = variable ? variable->getAllocationSize(caller->getParent()->getDataLayout())
                         : TypeSize::getFixed(0);
    return isCopyable(each) && size && size->getKnownMinValue() <= LargestInlinedVariable;
  };
  return AttributeFuncs::areInlineCompatible(*caller, *callee) &&
         callee->getFnAttribute("target-features") == caller->getFnAttribute("target-features") &&
         isInlineViable(*callee).isSuccess() && all_of(instructions(callee), isLight);
}

// Subscripts and stores are often in small functions, such as a container's operator[].
void inlineCalls(SmallVector<CallBase *> calls, SmallVectorImpl<AllocaInst *> &variables) {
  for (size_t next = 0, size = 0; next < calls.size(); next++) {
    CallBase &call = *calls[next];
    size_t more = canInline(call) ? call.getCalledFunction()->getInstructionCount() : SIZE_MAX / 2;
    InlineFunctionInfo inlined;
    if (size + more > MostInstructions || !InlineFunction(call, inlined).isSuccess())
      continue;
    size += more;
    append_range(calls, inlined.InlinedCallSites);
    append_range(variables, inlined.StaticAllocas);
  }
}

// Returns the copy's header: the gate from which each iteration goes to the copy or to the original.
BasicBlock *addCopy(const WorksharingLoop &loop, SmallVectorImpl<AllocaInst *> &variables) {
  Function &function = *loop.header->getParent();
  BasicBlock *gate = BasicBlock::Create(function.getContext(), "", &function, loop.header);
  for (BasicBlock *before : to_vector(predecessors(loop.header)))
    if (!is_contained(loop.blocks, before))
      before->getTerminator()->replaceSuccessorWith(loop.header, gate);
  ValueToValueMapTy copyOf;
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : loop.blocks) {
    copies.push_back(CloneBasicBlock(block, copyOf, ".marked", &function));
    copyOf[block] = copies.back();
  }
  remapInstructionsInBlocks(copies, copyOf);
  SmallVector<CallBase *> calls;
  for (BasicBlock *copy : copies) {
    copy->getTerminator()->replaceSuccessorWith(copies.front(), gate);
    copy->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    for (Instruction &instruction : *copy)
      if (auto *call = dyn_cast<CallBase>(&instruction))
        calls.push_back(call);
  }
  IRBuilder<> builder(gate);
  builder.CreateCondBr(builder.getFalse(), copies.front(), loop.header);
  inlineCalls(calls, variables);
  return gate;
}

// Returns whether the copy is worth keeping.
bool markAccesses(Uniformity &uniformity, const Loop &body) {
  SmallVector<std::pair<Instruction *, iteration_mark>> accesses;
  uint64_t needed = 0;
  bool hasIrregularStore = false;
  for (BasicBlock *block : body.blocks())
    for (Instruction &access : *block) {
      Value *address = getLoadStorePointerOperand(&access);
      if (!address || uniformity.followsSynchronization(access) ||
          address->getType()->getPointerAddressSpace())
        continue;
      Origin where = uniformity.of(address), whether = uniformity.ofRunning(block);
      if (where.isOfThread || whether.isOfThread || !(where.isOfIteration || whether.isOfIteration))
        continue;
      // After `job[i].buffer = own`, a shared address can lead to the thread's own memory.
      auto *store = dyn_cast<StoreInst>(&access);
      if (store && !where.mappings && store->getValueOperand()->getType()->isIntOrPtrTy() &&
          uniformity.of(store->getValueOperand()).isOfThread)
        return false;
      iteration_mark known = {};
      known.site.kind = MARK_ITERATION_ACCESS;
      known.writes = isa<StoreInst>(access);
      known.mappings = where.isOfIteration ? where.mappings : whether.mappings;
      needed |= known.mappings;
      hasIrregularStore |= known.writes && (where.mappings || !where.isOfIteration);
      accesses.emplace_back(&access, known);
    }
  if (!hasIrregularStore)
    return false;
  for (auto &[access, known] : accesses) {
    IRBuilder<> builder(access);
    TypeSize size = access->getModule()->getDataLayout().getTypeStoreSize(getLoadStoreType(access));
    addMark(builder, MarkRole::Passive, bytesOf(known), getLoadStorePointerOperand(access),
            builder.getInt64(size.getKnownMinValue()));
  }
  for (auto [bit, mapping] : enumerate(uniformity.mappings)) {
    IRBuilder<> builder(mapping->getNextNode());
    iteration_mark known = {{MARK_MAPPING, false}, false, false, false, uint64_t(1) << bit};
    if (needed & known.mappings && mapping->getType()->isIntOrPtrTy())
      addMark(builder, MarkRole::Passive, bytesOf(known), nullptr,
              mapping->getType()->isPointerTy()
                  ? builder.CreatePtrToInt(mapping, builder.getInt64Ty())
                  : mapping);
  }
  return true;
}

// clang stores a constant to the upper bound where it knows the number of iterations.
bool hasConstantCount(const CallBase &init) {
  enum { UpperBound = 5 };
  return any_of(init.getArgOperand(UpperBound)->users(), [](const User *user) {
    return isa<StoreInst>(user) && isa<Constant>(user->getOperand(0));
  });
}

void markLoop(const WorksharingLoop &loop, CallBase &init) {
  SmallVector<AllocaInst *> variables;
  BasicBlock *gate = addCopy(loop, variables);
  auto *choice = cast<BranchInst>(gate->getTerminator());
  DominatorTree dominators(*gate->getParent());
  // Each round uncovers the variables whose address was only passed on in another.
  for (auto *rest = variables.end();;) {
    auto *simple = std::partition(variables.begin(), rest, std::not_fn(isAllocaPromotable));
    if (simple == rest)
      break;
    PromoteMemToReg({simple, rest}, dominators);
    rest = simple;
  }
  LoopInfo loops(dominators);
  BasicBlock *test = choice->getSuccessor(0);
  test = test->getSingleSuccessor() ? test->getSingleSuccessor() : test;
  const Loop *body = loops.getLoopFor(gate);
  if (body && body->getHeader() == gate) {
    Uniformity uniformity(loop, *body, test, dominators);
    if (markAccesses(uniformity, *body)) {
      IRBuilder<> builder(choice);
      builder.SetCurrentDebugLocation(init.getDebugLoc());
      Value *number = builder.CreateLoad(loop.counter->getAllocatedType(), loop.counter);
      if (loop.lowerBound)
        number = builder.CreateAdd(number, builder.CreateLoad(number->getType(), loop.lowerBound));
      bool hasChunks = !calleeName(&init).contains("static");
      iteration_mark known = {
          {MARK_ITERATION, false}, hasChunks, !hasChunks && hasConstantCount(init), false, 0};
      choice->setCondition(builder.CreateIsNotNull(
          addMark(builder, MarkRole::Active, bytesOf(known), nullptr, number)));
      return;
    }
  }
  ConstantFoldTerminator(gate);
  EliminateUnreachableBlocks(*gate->getParent());
}

} // namespace

void markIterations(Function &function) {
  SmallVector<WeakVH> inits;
  for (Instruction &instruction : instructions(function)) {
    if (isMark(instruction, MARK_ITERATION))
      return;
    if (dealsFreely(instruction))
      inits.push_back(&instruction);
  }
  for (Value *value : inits) {
    auto *init = cast_or_null<CallBase>(value);
    AllocaInst *lowerBound = init ? lowerBoundOf(*init) : nullptr;
    auto loop =
        lowerBound ? findLoop(*lowerBound, LoopInfo(DominatorTree(function))) : std::nullopt;
    if (loop && isCopyable(*loop))
      markLoop(*loop, *init);
  }
}

} // namespace archer
