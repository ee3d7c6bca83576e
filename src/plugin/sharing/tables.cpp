// Marks the accesses whose index is made from the thread's number, with the table that they index.
#include "passes.h"
#include "sharing/variables.h"

namespace archer {
namespace {

// Of `std::vector` or `std::array`, in either library.
bool isSubscript(const Value *call, StringRef container) {
  StringRef name = calleeName(call);
  bool isStandard = name.consume_front("_ZNSt") || name.consume_front("_ZNKSt");
  name.consume_front("3__1");
  return isStandard && name.starts_with(container) && name.ends_with("Em") &&
         name.contains("Eix") && call->getType()->isPointerTy();
}

bool isElementAddress(const Value *value) {
  return isa<GetElementPtrInst>(value) || isSubscript(value, "6vectorI") ||
         isSubscript(value, "5arrayI");
}

// Follows the thread's number into indices, and those into the addresses of accesses.
class Spread {
public:
  // Each access, with its address and its element.
  MapVector<Instruction *, std::pair<Value *, Instruction *>> accesses;

  explicit Spread(Constructs &constructs) : constructs(constructs) {}

  // `element` is where the value became an address; null while it is a number.
  void follow(Value *value, Instruction *element) {
    if (!seen.insert(value).second)
      return;
    for (Use &use : value->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *call = dyn_cast<CallBase>(user);
      Function *callee = call && call->isArgOperand(&use) ? call->getCalledFunction() : nullptr;
      if (isa<StoreInst>(user) && use.getOperandNo() == 0)
        followVariable(*cast<StoreInst>(user), element);
      else if (isElementAddress(user) && (!element || isa<GetElementPtrInst>(user)))
        follow(user, element ? element : user);
      else if (element && (isa<LoadInst, StoreInst, AtomicRMWInst>(user) ||
                           (callee && call->getParamDereferenceableBytes(use.getOperandNo()))))
        accesses.insert({user, {value, element}});
      else if (!element && isa<BinaryOperator, CastInst>(user) && user->getType()->isIntegerTy())
        follow(user, nullptr);
      else if (!element && callee && callee->hasLocalLinkage() &&
               use.getOperandNo() < callee->arg_size())
        follow(callee->getArg(use.getOperandNo()), nullptr);
    }
  }

private:
  // A variable that goes on to count, as a loop's index does, stands for the thread no longer.
  void followVariable(StoreInst &store, Instruction *element) {
    auto *slot = dyn_cast<AllocaInst>(store.getPointerOperand());
    auto counts = [&](const User *user) {
      return isa<StoreInst>(user) && user != &store && user->getOperand(1) == slot &&
             !isa<Constant, CallBase>(user->getOperand(0));
    };
    if (slot && (element ? onlyStoreTo(slot) != nullptr : none_of(slot->users(), counts)))
      followLoads(constructs.usesOf(slot), element);
  }

  void followLoads(const AddressUses &uses, Instruction *element) {
    for (const AddressUse &use : uses.list)
      if (isa<LoadInst>(use.at))
        follow(use.at, element);
      else if (use.inner && seen.insert(use.inner).second)
        followLoads(*use.inner, element);
  }

  Constructs &constructs;
  SmallPtrSet<const void *, 32> seen;
};

// The local variable that a table is, or zeros. An outlined function keeps the address of a shared
// one in a slot.
Declaration localAt(const Value *table, const Constructs &constructs) {
  auto *reference = dyn_cast<LoadInst>(table);
  const StoreInst *kept = reference ? onlyStoreTo(reference->getPointerOperand()) : nullptr;
  bool isShared = kept && isa<Argument>(kept->getValueOperand());
  Declaration variable = constructs.declaredAt(isShared ? kept->getValueOperand() : table);
  return isa_and_nonnull<AllocaInst>(variable.address) ? variable : Declaration();
}

} // namespace

void markThreadTables(Module &module, Constructs &constructs) {
  Spread spread(constructs);
  for (StringRef name : {"omp_get_thread_num", "omp_get_thread_num_"})
    if (Function *query = module.getFunction(name))
      for (User *call : query->users())
        if (calleeName(call) == name)
          spread.follow(call, nullptr);
  SmallPtrSet<const Value *, 8> born;
  for (auto &[access, found] : spread.accesses) {
    auto [address, element] = found;
    if (!DominatorTree(*access->getFunction()).dominates(element, access))
      continue;
    IRBuilder<> builder(onFirstVisit(access));
    builder.SetCurrentDebugLocation(access->getDebugLoc());
    Value *container = element->getOperand(0), *table = getUnderlyingObject(container);
    Declaration local = localAt(table, constructs);
    bool isVariableSized = local.size == UINT64_MAX;
    Value *size = builder.getInt64(isVariableSized ? 0 : local.size);
    // Another unit may define a weak global as larger.
    if (auto *global = dyn_cast<GlobalVariable>(table);
        global && !global->isDeclaration() && !global->isInterposable())
      size = builder.getInt64(module.getDataLayout().getTypeAllocSize(global->getValueType()));
    if (isSubscript(element, "6vectorI")) { // It begins with its start and its end.
      table = loadUnchecked(builder, builder.getPtrTy(), container);
      Value *end = loadUnchecked(builder, builder.getPtrTy(), container, sizeof(void *));
      size = builder.CreatePtrDiff(builder.getInt8Ty(), end, table);
    } else if (isVariableSized && born.insert(local.address).second) {
      markBirth(local, MARK_LOCAL_TABLE, local.debug->getLine());
    }
    addVariableMark(builder, MARK_TABLE_ACCESS, constructs.rootName(element), isVariableSized,
                    address, size, table);
  }
}

} // namespace archer
