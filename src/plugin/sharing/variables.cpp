#include "sharing/variables.h"

namespace archer {
namespace {

// Whether the creator of a task touches a member of the task's record of copies.
bool isInitializedByCreator(const GetElementPtrInst &member, const Function &creator) {
  return any_of(instructions(creator), [&](const Instruction &each) {
    auto *other = dyn_cast<GetElementPtrInst>(&each);
    return other && other->getSourceElementType() == member.getSourceElementType() &&
           other->getOperand(other->getNumIndices()) == member.getOperand(2);
  });
}

// clang's task learns where its copies are from a function that stores the address of each member
// of that record through one of its parameters.
bool startsUnsetInTask(const LoadInst &copy, const CallBase &allocation) {
  enum { Entry = 5, MapFunction = 3 };
  if (calleeName(&allocation) != "__kmpc_omp_task_alloc")
    return false;
  const Function *map = nullptr;
  for (const Instruction &each : instructions(cast<Function>(allocation.getArgOperand(Entry))))
    if (calleeName(&each).starts_with(".omp_outlined."))
      map = dyn_cast<Function>(each.getOperand(MapFunction));
  auto asks = find_if(copy.getPointerOperand()->uses(),
                      [](const Use &use) { return isa<CallInst>(use.getUser()); });
  if (!map || asks == copy.getPointerOperand()->use_end() || !copy.getParent()->isEntryBlock())
    return false;
  return any_of(instructions(map), [&](const Instruction &each) {
    auto *member = isa<StoreInst>(each) ? dyn_cast<GetElementPtrInst>(each.getOperand(0)) : nullptr;
    auto *through = member ? dyn_cast<LoadInst>(each.getOperand(1)) : nullptr;
    const StoreInst *parameter = through ? onlyStoreTo(through->getPointerOperand()) : nullptr;
    return parameter && parameter->getValueOperand() == map->getArg(asks->getOperandNo()) &&
           !isInitializedByCreator(*member, *allocation.getFunction());
  });
}

// 0 if the variable is no copy.
unsigned directiveOfCopy(const Declaration &variable, ArrayRef<Declaration> ofFunction,
                         const Constructs &constructs) {
  auto *local = cast<DILocalVariable>(variable.debug);
  auto *place = dyn_cast<Instruction>(variable.address);
  if (!place || local->isParameter() || local->getName().starts_with("."))
    return 0;
  const Construct *body = constructs.outlinedAs(*place->getFunction());
  if (auto *inTask = dyn_cast<LoadInst>(place))
    return body && startsUnsetInTask(*inTask, *body->start) ? body->line : 0;
  // clang calls a copy artificial, and gives it a scope of its own unless the construct is outlined.
  if (auto *scope = dyn_cast<DILexicalBlock>(local->getScope()); scope && local->isArtificial())
    return scope->getLine();
  // flang declares the original again, with its line.
  if (body)
    return local->getLine() < body->line ? body->line : 0;
  auto *first = find_if(ofFunction, [&](const Declaration &each) { return each.debug == local; });
  return first->address != variable.address ? local->getLine() : 0;
}

// flang does not declare its copy of a module's or a saved variable, but gives it the original's
// line. The name is unknown if that line has several.
const DILocalVariable *describeCopyOfGlobal(const AllocaInst &slot) {
  const DILocation *place = slot.getDebugLoc();
  SmallVector<const DIVariable *, 1> originals;
  for (const GlobalVariable &global : slot.getModule()->globals())
    if (const DIVariable *debug = debugVariableOf(global))
      if (global.getValueType() == slot.getAllocatedType() && debug->getLine() == place->getLine())
        originals.push_back(debug);
  if (originals.empty())
    return nullptr;
  return DILocalVariable::get(slot.getContext(), place->getScope(),
                              originals.size() == 1 ? originals[0]->getName() : "", nullptr, 0,
                              originals[0]->getType(), 0, DINode::FlagZero, 0, nullptr);
}

// The instructions before which the variable begins its life.
SmallVector<Instruction *> startsOfLife(const Declaration &variable) {
  SmallVector<Instruction *> starts;
  for (User *user : variable.address->users())
    if (calleeName(user).starts_with("llvm.lifetime.start"))
      starts.push_back(cast<Instruction>(user)->getNextNode());
  auto *next = cast<Instruction>(variable.address)->getNextNode();
  while (isa<AllocaInst>(next))
    next = next->getNextNode();
  // An untied task enters its function anew for each part. Its first does nothing but queue the next.
  auto *parts = isa<LoadInst>(variable.address)
                    ? dyn_cast<SwitchInst>(next->getParent()->getTerminator())
                    : nullptr;
  auto queues = [](const Instruction &each) {
    return calleeName(&each) == "__kmpc_omp_task" && isa<LoadInst>(each.getOperand(2));
  };
  if (parts && parts->getNumCases() && any_of(*parts->case_begin()->getCaseSuccessor(), queues))
    next = &parts->case_begin()->getCaseSuccessor()->front();
  if (starts.empty())
    starts.push_back(next);
  return starts;
}

} // namespace

SmallVector<PrivateCopy> privateCopiesIn(Function &function, const Constructs &constructs) {
  SmallVector<PrivateCopy> copies;
  SmallVector<Declaration> declarations = declarationsIn(function);
  for (const Declaration &variable : declarations)
    if (unsigned line = directiveOfCopy(variable, declarations, constructs))
      copies.push_back({variable, line});
  const Construct *body = constructs.outlinedAs(function);
  if (!body || !isFromFlang(*function.getParent()))
    return copies;
  const DataLayout &layout = function.getParent()->getDataLayout();
  for (Instruction &instruction : instructions(function)) {
    auto *slot = dyn_cast<AllocaInst>(&instruction);
    if (slot && slot->getDebugLoc() && !isTemporary(*slot) && !constructs.declaredAt(slot).debug)
      if (const DILocalVariable *debug = describeCopyOfGlobal(*slot))
        copies.push_back(
            {{debug, slot, layout.getTypeAllocSize(slot->getAllocatedType())}, body->line});
  }
  return copies;
}

SmallVector<CallInst *> allocationsOf(const Declaration &variable) {
  auto *place = cast<Instruction>(variable.address);
  SmallVector<CallInst *> calls;
  if (place->getDebugLoc())
    for (Instruction &each : instructions(place->getFunction()))
      if (calleeName(&each) == "malloc" && each.getDebugLoc() == place->getDebugLoc())
        calls.push_back(cast<CallInst>(&each));
  return calls;
}

void markBirth(const Declaration &variable, mark_kind kind, unsigned line) {
  auto mark = [&](Instruction *before, Value *address, Value *count, Constant *size) {
    IRBuilder<> builder(before);
    builder.SetCurrentDebugLocation(
        DILocation::get(before->getContext(), line, 0, before->getFunction()->getSubprogram()));
    addVariableMark(builder, kind, variable.debug->getName(), 0, address,
                    count ? builder.CreateMul(builder.CreateZExt(count, size->getType()), size)
                          : size);
  };
  Type *word = Type::getInt64Ty(variable.address->getContext());
  auto *slot = dyn_cast<AllocaInst>(variable.address);
  SmallVector<CallInst *> allocations = allocationsOf(variable);
  for (CallInst *call : allocations)
    mark(call->getNextNode(), call, call->getArgOperand(0), ConstantInt::get(word, 1));
  if (allocations.empty())
    for (Instruction *start : startsOfLife(variable))
      mark(start, variable.address, slot ? slot->getArraySize() : nullptr,
           slot ? ConstantExpr::getSizeOf(slot->getAllocatedType())
                : ConstantInt::get(word, variable.size));
}

} // namespace archer
