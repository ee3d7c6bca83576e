#include "describe/constructs.h"
#include "describe/marks.h"

namespace archer {
namespace {

constexpr size_t DeepestCall = 12;
// `__kmpc_fork_call(ident, count, function, values...)` calls `function(thread, bound, values...)`.
constexpr unsigned ForkedFunction = 2, TaskEntry = 5;

// Whether a value is the record in which a region's or a task's body finds its shared variables.
bool isCaptureRecord(const Value *value, const Function &body, bool isTaskEntry) {
  const Argument *last = body.getArg(body.arg_size() - 1);
  auto *load = dyn_cast<LoadInst>(value);
  if (!load)
    return value == last && !isTaskEntry;
  const StoreInst *store = onlyStoreTo(load->getPointerOperand());
  return isTaskEntry ? load->getPointerOperand() == last
                     : store && store->getValueOperand() == last;
}

// The call that is given a record, or that makes the task into which it is copied.
CallBase *receiverOf(Value *record) {
  for (User *user : record->users()) {
    auto *call = dyn_cast<CallBase>(user);
    auto *copy = dyn_cast<MemCpyInst>(user);
    if (auto *shareds = copy ? dyn_cast<LoadInst>(copy->getDest()) : nullptr)
      call = dyn_cast<CallBase>(shareds->getPointerOperand()->stripPointerCasts());
    if (call && bodyStartedBy(*call))
      return call;
  }
  return nullptr;
}

} // namespace

const StoreInst *onlyStoreTo(const Value *slot) {
  const StoreInst *only = nullptr;
  if (!isa<AllocaInst>(slot))
    return nullptr;
  for (const User *user : slot->users()) {
    auto *store = dyn_cast<StoreInst>(user);
    if (store && !only && store->getValueOperand() != slot)
      only = store;
    else if (!isa<LoadInst>(user) && !cast<Instruction>(user)->isLifetimeStartOrEnd())
      return nullptr;
  }
  return only;
}

bool isOutlined(const Function &function) {
  StringRef name = function.getName();
  return name.contains("omp_outlined") || name.contains("..omp_par") ||
         name.starts_with("__omp_offloading") || name.starts_with(".omp_task_entry");
}

Function *bodyStartedBy(const CallBase &call) {
  StringRef name = calleeName(&call);
  bool isTask = name == "__kmpc_omp_task_alloc";
  if (!isTask && !name.starts_with("__kmpc_fork_"))
    return nullptr;
  auto *entry = dyn_cast<Function>(call.getArgOperand(isTask ? TaskEntry : ForkedFunction));
  if (!entry || entry->isDeclaration() || entry->arg_empty())
    return nullptr;
  // clang wraps the body in a function that has the parameters which the runtime passes.
  for (Instruction &instruction : entry->getEntryBlock()) {
    StringRef inner = calleeName(&instruction);
    if (entry->size() == 1 &&
        (inner.contains("omp_outlined_debug__") || (isTask && inner.starts_with(".omp_outlined."))))
      return cast<CallBase>(instruction).getCalledFunction();
  }
  return entry;
}

accumulation standardExtreme(const Value *call) {
  StringRef name = calleeName(call);
  bool isOfTwoNumbers = name.size() == strlen("_ZSt3maxIdERKT_S2_S2_") && name.ends_with("S2_S2_");
  if (isOfTwoNumbers && name.starts_with("_ZSt3maxI"))
    return ACCUMULATES_MAX;
  return isOfTwoNumbers && name.starts_with("_ZSt3minI") ? ACCUMULATES_MIN : ACCUMULATES_NOT;
}

AddressUse UseFinder::passTo(CallBase &call, ArrayRef<Value *> addresses, bool atStart) {
  const AddressUses *inner = addresses.empty() ? nullptr : find(addresses);
  if (!inner)
    return {AddressUse::Escapes, &call};
  return {AddressUse::Passes, &call, atStart ? UINT64_MAX : 0, inner};
}

AddressUse UseFinder::useByCall(CallBase &call, unsigned position, bool atStart) {
  if (auto *fill = dyn_cast<MemIntrinsic>(&call)) {
    auto *length = dyn_cast<ConstantInt>(fill->getLength());
    return {position ? AddressUse::Reads : AddressUse::Writes, &call,
            length && atStart ? length->getZExtValue() : 0};
  }
  if (standardExtreme(&call) && call.hasOneUse() && isa<LoadInst>(call.user_back()))
    return {AddressUse::Reads, &call, atStart ? UINT64_MAX : 0};
  StringRef name = calleeName(&call);
  Function *callee = call.getCalledFunction();
  if (name.starts_with("__kmpc_fork_")) {
    callee = dyn_cast<Function>(call.getArgOperand(ForkedFunction));
    position--;
  }
  if (callee && !callee->isDeclaration() && !callee->isInterposable() &&
      position < callee->arg_size())
    return passTo(call, callee->getArg(position), atStart);
  // A Fortran procedure may keep the address only of a `target`, which the source shows.
  bool keepsNothing = isFortran || name.ends_with("scanf") || name.ends_with("printf");
  return {keepsNothing ? AddressUse::MayReadAndWrite : AddressUse::Escapes, &call};
}

// Tasks, and flang's regions, get the addresses of their shared variables in a record.
AddressUse UseFinder::useByCapture(StoreInst &store, bool atStart) {
  const DataLayout &layout = store.getModule()->getDataLayout();
  int64_t field, offset;
  Value *record = GetPointerBaseWithConstantOffset(store.getPointerOperand(), field, layout);
  auto *slot = dyn_cast<AllocaInst>(record);
  auto *type = slot ? dyn_cast<StructType>(slot->getAllocatedType()) : nullptr;
  bool isCompilers = type && (type->isLiteral() || type->getName().starts_with("struct.anon"));
  CallBase *receiver = isCompilers ? receiverOf(record) : nullptr;
  bool isTask = receiver && calleeName(receiver) == "__kmpc_omp_task_alloc";
  if (!receiver || !(isTask || isFortran))
    return {AddressUse::Escapes, &store};
  Function &body = *bodyStartedBy(*receiver);
  SmallVector<Value *> addresses;
  for (Instruction &instruction : instructions(body))
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      Value *base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
      if (offset == field && isCaptureRecord(base, body, isTask && isFortran))
        addresses.push_back(load);
    }
  return passTo(*receiver, addresses, atStart);
}

void UseFinder::follow(Value *pointer, bool atStart, AddressUses &uses) {
  for (Use &use : pointer->uses()) {
    auto *at = dyn_cast<Instruction>(use.getUser());
    auto *store = dyn_cast_or_null<StoreInst>(at);
    auto *call = dyn_cast_or_null<CallBase>(at);
    if (auto *step = dyn_cast<GEPOperator>(use.getUser())) {
      follow(step, atStart && step->hasAllZeroIndices(), uses);
    } else if (!at) {
      uses.escapes = true;
    } else if (store && use.getOperandNo() == 0) {
      // The copy of a parameter is no second name, as a pointer variable would be.
      if (!isa<Argument>(pointer) || store->getDebugLoc() ||
          !onlyStoreTo(store->getPointerOperand())) {
        uses.list.push_back(useByCapture(*store, atStart));
        continue;
      }
      for (User *load : store->getPointerOperand()->users())
        if (isa<LoadInst>(load))
          follow(load, atStart, uses);
    } else if (at->isAtomic() || at->isVolatile()) {
      uses.list.push_back({AddressUse::MayReadAndWrite, at});
    } else if (store || isa<LoadInst>(at)) {
      uint64_t bytes = at->getModule()->getDataLayout().getTypeAllocSize(getLoadStoreType(at));
      uses.list.push_back({store ? AddressUse::Writes : AddressUse::Reads, at, atStart * bytes});
    } else if (!call || !call->isArgOperand(&use)) {
      uses.list.push_back({AddressUse::Escapes, at});
    } else if (!call->isLifetimeStartOrEnd() && !isMark(*call)) {
      uses.list.push_back(useByCall(*call, call->getArgOperandNo(&use), atStart));
    }
  }
}

// Gives null for a recursion, so that `inner` never leads in a circle.
const AddressUses *UseFinder::find(ArrayRef<Value *> addresses) {
  Value *first = addresses.front();
  if (is_contained(inProgress, first) || inProgress.size() > DeepestCall)
    return nullptr;
  auto [entry, isNew] = found.try_emplace(first);
  AddressUses &uses = entry->second;
  if (!isNew)
    return &uses;
  uses.addresses.assign(addresses.begin(), addresses.end());
  if (auto *parameter = dyn_cast<Argument>(first))
    uses.function = parameter->getParent();
  else if (auto *instruction = dyn_cast<Instruction>(first))
    uses.function = instruction->getFunction();
  inProgress.push_back(first);
  for (Value *address : addresses)
    follow(address, true, uses);
  inProgress.pop_back();
  for (const AddressUse &use : uses.list) {
    uses.mayRead |= use.mayRead();
    uses.mayWrite |= use.mayWrite();
    uses.escapes |= use.escapes();
  }
  return &uses;
}

ValueFlow AddressUses::flowFrom(ArrayRef<const Instruction *> starts, uint64_t size,
                                function_ref<bool(const BasicBlock *)> isEnd) const {
  // Generated code can have thousands of loops in one function, and the time to judge their
  // variables grows with the square. Past this budget the answer is the one that allows no edit.
  enum { MostSteps = 4'000'000 };
  static size_t steps;
  steps += list.size();
  if (steps > MostSteps)
    return {true, true};
  DenseMap<const BasicBlock *, SmallVector<const AddressUse *, 2>> byBlock;
  for (const AddressUse &use : list)
    byBlock[use.at->getParent()].push_back(&use);
  ValueFlow flow;
  SmallVector<const Instruction *> work(starts);
  SmallPtrSet<const BasicBlock *, 32> seen;
  for (; !work.empty(); steps++) {
    const Instruction *start = work.pop_back_val(), *read = nullptr, *write = nullptr;
    for (const AddressUse *use : byBlock.lookup(start->getParent())) {
      if (use->at->comesBefore(start))
        continue;
      ValueFlow inner = use->inner ? use->inner->flowThroughFunction(size)
                                   : ValueFlow{use->mayRead(), use->kind != AddressUse::Writes};
      // With a part of the variable, a callee's first write says nothing of its later reads.
      bool reads = inner.read || (!use->leadingBytes && use->mayRead());
      bool writesAll = !inner.survives && use->leadingBytes >= size && !isa<InvokeInst>(use->at);
      if (reads && (!read || use->at->comesBefore(read)))
        read = use->at;
      if (writesAll && (!write || use->at->comesBefore(write)))
        write = use->at;
    }
    flow.read |= read && !(write && write->comesBefore(read));
    if (write)
      continue;
    flow.survives |= isa<ReturnInst>(start->getParent()->getTerminator());
    for (const BasicBlock *next : successors(start->getParent()))
      if (isEnd && isEnd(next))
        flow.survives |= !next->isEHPad(); // No exception may leave a construct.
      else if (seen.insert(next).second)
        work.push_back(&next->front());
  }
  return flow;
}

ValueFlow AddressUses::flowThroughFunction(uint64_t size) const {
  if (!flowsBySize.count(size))
    flowsBySize[size] = flowFrom(&function->getEntryBlock().front(), size);
  return flowsBySize[size];
}

} // namespace archer
