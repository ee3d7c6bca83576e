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
  MapVector<Instruction *, std::pair<Value *, Instruction *>>
      accesses; // Each address, and its element.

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

// Adds the addresses by which a variable is known to its function and to the constructs in that.
void addAddresses(const AddressUses &uses, const Declaration &variable,
                  DenseMap<const Value *, Declaration> &locals) {
  for (const Value *address : uses.addresses)
    if (!locals.try_emplace(address, variable).second)
      return;
  for (const AddressUse &use : uses.list)
    if (use.entersConstruct() && use.leadingBytes)
      addAddresses(*use.inner, variable, locals);
}

// The size of a global that no other unit can define as larger; or 0.
uint64_t sizeOfGlobal(const Value *table) {
  auto *global = dyn_cast<GlobalVariable>(table);
  bool isDefined = global && !global->isDeclaration() && !global->isInterposable();
  return isDefined ? global->getParent()->getDataLayout().getTypeAllocSize(global->getValueType())
                   : 0;
}

} // namespace

void markThreadTables(Module &module, Constructs &constructs) {
  Spread spread(constructs);
  for (StringRef name : {"omp_get_thread_num", "omp_get_thread_num_"})
    if (Function *query = module.getFunction(name))
      for (User *call : query->users())
        if (calleeName(call) == name)
          spread.follow(call, nullptr);
  if (spread.accesses.empty())
    return;
  DenseMap<const Value *, Declaration> locals;
  for (Function &function : module)
    for (const Declaration &variable : declarationsIn(function))
      if (isa<AllocaInst>(variable.address))
        addAddresses(constructs.usesOf(variable.address), variable, locals);

  SmallPtrSet<const Value *, 8> born;
  for (auto &[access, found] : spread.accesses) {
    auto [address, element] = found;
    if (!DominatorTree(*access->getFunction()).dominates(element, access))
      continue;
    IRBuilder<> builder(onFirstVisit(access));
    builder.SetCurrentDebugLocation(access->getDebugLoc());
    Value *table = getUnderlyingObject(element->getOperand(0)),
          *size = builder.getInt64(sizeOfGlobal(table));
    auto load = [&](unsigned word) {
      Type *pointer = builder.getPtrTy();
      LoadInst *value = builder.CreateLoad(
          pointer, builder.CreateConstGEP1_32(pointer, element->getOperand(0), word));
      value->setNoSanitizeMetadata();
      return value;
    };
    if (isSubscript(element, "6vectorI")) { // It begins with its start and its end.
      table = load(0);
      size = builder.CreatePtrDiff(builder.getInt8Ty(), load(1), table);
    }
    // An outlined function keeps the address of a shared variable in a slot.
    auto *reference = dyn_cast<LoadInst>(table);
    const StoreInst *kept = reference ? onlyStoreTo(reference->getPointerOperand()) : nullptr;
    auto local = locals.find(
        kept && isa<Argument>(kept->getValueOperand()) ? kept->getValueOperand() : table);
    bool isVariableSized = local != locals.end() && local->second.size == UINT64_MAX;
    if (local != locals.end() && !isVariableSized && !isSubscript(element, "6vectorI"))
      size = builder.getInt64(local->second.size);
    if (isVariableSized && born.insert(local->second.address).second)
      markBirth(local->second, MARK_LOCAL_TABLE, local->second.debug->getLine());
    addVariableMark(builder, MARK_TABLE_ACCESS, constructs.rootName(element), isVariableSized,
                    address, size, table);
  }
}

} // namespace archer
