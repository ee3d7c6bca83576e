#include "describe/uniformity.h"

#include "describe/marks.h"
#include "passes.h"

namespace archer {
namespace {

constexpr Origin OfThread = {true, false, 0};

bool isPureIntrinsic(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  auto isNumber = [](const Value *value) { return !value->getType()->isPointerTy(); };
  return callee && callee->isIntrinsic() && call.doesNotAccessMemory() && !call.arg_empty() &&
         isNumber(&call) && all_of(call.args(), isNumber);
}

bool maySynchronize(const Instruction &instruction) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return !update->use_empty() || isStrongerThanMonotonic(update->getOrdering());
  auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return instruction.isAtomic() || instruction.isVolatile();
  const Function *callee = call->getCalledFunction();
  if (!callee)
    return true;
  StringRef name = callee->getName();
  // Of what LLVM knows by name, only these may lock or call the program back. The allocator counts
  // too, since it hands an iteration what an earlier one has freed.
  bool allocates = callee->getReturnType()->isPointerTy() || name == "posix_memalign";
  bool locks = startsWithAny(name, {"__cxa", "__atomic", "qsort"}) || name.contains("lock");
  bool isPlainLibc = isStandard(*callee) && !allocates && !locks;
  return !callee->isIntrinsic() && !isMark(instruction) && !isPlainLibc &&
         !startsWithAny(name, {"omp_get_", "__kmpc_global_thread_num", "__kmpc_for_static_",
                               "__kmpc_dispatch_", "_FortranAio", "usleep", "sleep"});
}

// The arguments of a region's outlined function, after its two thread ids, are the whole team's.
bool isTeamArgument(const Argument &argument) {
  StringRef name = argument.getParent()->getName();
  return argument.getArgNo() >= 2 && (name.contains(".omp_outlined") || name.contains("..omp_par"));
}

bool mapsManyToOne(const Instruction &instruction) {
  if (isa<LoadInst>(instruction))
    return instruction.getType()->isIntOrPtrTy() && !isa<AllocaInst>(instruction.getOperand(0));
  if (isa<CmpInst>(instruction))
    return !isa<Constant>(instruction.getOperand(1));
  return instruction.getType()->isIntegerTy() &&
         (instruction.isIntDivRem() || isa<FPToSIInst, FPToUIInst, CallBase>(instruction) ||
          is_contained({Instruction::LShr, Instruction::AShr}, instruction.getOpcode()) ||
          instruction.getOpcode() == Instruction::And);
}

const Value *conditionOf(const BasicBlock *block) {
  const Instruction *jump = block->getTerminator();
  if (auto *choice = dyn_cast<SwitchInst>(jump))
    return choice->getCondition();
  return !isa<InvokeInst>(jump) && jump->getNumSuccessors() > 1 ? jump->getOperand(0) : nullptr;
}

} // namespace

bool Origin::add(const Origin &other) {
  Origin before = *this;
  *this = {isOfThread || other.isOfThread, isOfIteration || other.isOfIteration,
           mappings | other.mappings};
  return isOfThread != before.isOfThread || isOfIteration != before.isOfIteration ||
         mappings != before.mappings;
}

// A branch controls the blocks that it leads to, up to the one in which its ways meet.
void Uniformity::findControllers(BasicBlock *test) {
  PostDominatorTree postDominators(*test->getParent());
  for (BasicBlock *block : drop_begin(body.blocks())) {
    const Value *condition = block == test ? nullptr : conditionOf(block);
    if (!condition)
      continue;
    const DomTreeNode *meeting = postDominators.getNode(block)->getIDom();
    SmallPtrSet<const BasicBlock *, 16> seen = {body.getHeader(), meeting->getBlock()};
    for (SmallVector<BasicBlock *> open(successors(block)); !open.empty();) {
      BasicBlock *next = open.pop_back_val();
      if (body.contains(next) && seen.insert(next).second) {
        controllers[next].push_back(condition);
        append_range(open, successors(next));
      }
    }
  }
}

// Within the loop, this looks back as far as the start of the iteration.
void Uniformity::findSynchronized() {
  SmallVector<const Instruction *> open;
  for (const Instruction &instruction : instructions(body.getHeader()->getParent()))
    if (maySynchronize(instruction))
      open.push_back(&instruction);
  while (!open.empty()) {
    const Instruction *next = open.pop_back_val();
    if (next->getParent() == body.getHeader() || !afterSynchronization.insert(next).second)
      continue;
    if (!next->isTerminator())
      open.push_back(next->getNextNode());
    else
      for (const BasicBlock *block : successors(next))
        open.push_back(&block->front());
  }
}

Origin Uniformity::of(const Value *value) {
  if (auto *argument = dyn_cast<Argument>(value))
    return isTeamArgument(*argument) ? Origin() : OfThread;
  if (auto *constant = dyn_cast<Constant>(value))
    return constant->isThreadDependent() ? OfThread : Origin();
  auto *instruction = const_cast<Instruction *>(dyn_cast<Instruction>(value));
  if (!instruction)
    return OfThread;
  // Outside the loop, what depends on itself stays as it is first set here.
  if (!body.contains(instruction) && origins.try_emplace(value, OfThread).second) {
    Origin origin = isa<PHINode>(value) ? OfThread : evaluate(*instruction);
    origins[value] = origin;
  }
  return origins.lookup(value);
}

Origin Uniformity::ofRunning(const BasicBlock *block, const BasicBlock *within) {
  Origin origin;
  for (const Value *condition : controllers.lookup(block))
    if (!is_contained(controllers.lookup(within), condition))
      origin.add(of(condition));
  return origin;
}

// A local variable is followed if it is only ever loaded and stored, and if it cannot carry a value
// from one iteration to the next: each iteration sets it first, or else it is set once for all.
Origin Uniformity::ofVariable(const AllocaInst &variable, const LoadInst &load) {
  if (&variable == original.counter || &variable == original.lowerBound)
    return {false, &variable == original.counter, 0};
  SmallVector<const StoreInst *> inside, outside;
  for (const User *user : variable.users()) {
    const auto *use = cast<Instruction>(user);
    const auto *store = dyn_cast<StoreInst>(use);
    if (isa<LoadInst>(use) || use->isLifetimeStartOrEnd() ||
        is_contained(original.blocks, use->getParent()))
      continue;
    if (!store || store->getValueOperand() == &variable)
      return OfThread;
    (body.contains(store) ? inside : outside).push_back(store);
  }
  if (inside.empty())
    return outside.size() == 1 && dominators.dominates(outside[0], &load)
               ? of(outside[0]->getValueOperand())
               : OfThread;
  auto *first = find_if(inside, [&](auto *store) { return dominators.dominates(store, &load); });
  if (first == inside.end() || !body.contains(&load))
    return OfThread;
  Origin origin;
  for (const StoreInst *store : inside) {
    origin.add(of(store->getValueOperand()));
    origin.add(ofRunning(store->getParent(), (*first)->getParent()));
  }
  return origin;
}

Origin Uniformity::evaluate(Instruction &instruction) {
  Origin origin;
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    if (auto *variable = dyn_cast<AllocaInst>(load->getPointerOperand()))
      return ofVariable(*variable, *load);
    // Under a lock, each thread may be drawing a ticket.
    origin = followsSynchronization(*load) ? OfThread : of(load->getPointerOperand());
  } else if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    origin.isOfThread = phi->getParent() == body.getHeader();
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      origin.add(of(value));
      origin.add(ofRunning(block, phi->getParent()));
      if (const Value *condition = conditionOf(block))
        origin.add(of(condition));
    }
  } else if (auto *call = dyn_cast<CallBase>(&instruction); call && isPureIntrinsic(*call)) {
    for (const Value *argument : call->args())
      origin.add(of(argument));
  } else if (isa<CallBase, AllocaInst>(instruction) || instruction.mayReadOrWriteMemory() ||
             instruction.isEHPad()) {
    return OfThread;
  } else {
    for (const Value *operand : instruction.operand_values())
      origin.add(of(operand));
  }
  if (origin.isOfThread || !origin.isOfIteration || !mapsManyToOne(instruction))
    return origin;
  size_t bit = find(mappings, &instruction) - mappings.begin();
  if (bit == MAPPINGS_MOST)
    return OfThread;
  if (bit == mappings.size())
    mappings.push_back(&instruction);
  origin.mappings |= uint64_t(1) << bit;
  return origin;
}

Uniformity::Uniformity(const WorksharingLoop &original, const Loop &body, BasicBlock *test,
                       const DominatorTree &dominators)
    : original(original), body(body), dominators(dominators) {
  findControllers(test);
  findSynchronized();
  for (bool grew = true; grew;) {
    grew = false;
    for (BasicBlock *block : body.blocks())
      for (Instruction &instruction : *block) {
        Origin origin = instruction.getType()->isVoidTy() ? Origin() : evaluate(instruction);
        grew |= origins[&instruction].add(origin);
      }
  }
}

} // namespace archer
