// The library fills a private copy with a pattern, and each read that may come before a write tests
// for it. So whatever sets the copy is noticed, instrumented or not, and a copy that is plainly set
// first costs nothing.
#include "passes.h"
#include "sharing/variables.h"

namespace archer {
namespace {

bool isDescriptor(const Type *type) {
  auto *members = dyn_cast<StructType>(type);
  return members && members->isLiteral() && members->getNumElements() > 2 &&
         members->getElementType(0)->isPointerTy();
}

// Whether the value is of use to the program. Compilers load what nobody has set in order to copy
// an object member by member, to pass it in registers, to set a bit-field, and for their clauses.
bool isUsed(const LoadInst &load, StringRef name, const Constructs &constructs, bool isFortran) {
  if (!load.hasOneUse())
    return !load.use_empty();
  const Use &use = *load.use_begin();
  auto *user = cast<Instruction>(use.getUser());
  if (auto *call = dyn_cast<CallBase>(user); call && !isFortran && !isa<IntrinsicInst>(call))
    return !call->isArgOperand(&use) ||
           call->paramHasAttr(call->getArgOperandNo(&use), Attribute::NoUndef);
  if (user->getOpcode() == Instruction::And && user->hasOneUse())
    return user->user_back()->getOpcode() != Instruction::Or;
  auto *store = dyn_cast<StoreInst>(user);
  if (!store)
    return true;
  const Value *to = store->getPointerOperand(), *object = getUnderlyingObject(to);
  auto *ours = dyn_cast<GEPOperator>(load.getPointerOperand()), *theirs = dyn_cast<GEPOperator>(to);
  bool isMemberwise = ours && theirs && ours->getSourceElementType()->isStructTy() &&
                      ours->getSourceElementType() == theirs->getSourceElementType();
  auto *slot = dyn_cast<AllocaInst>(object);
  // flang copies a descriptor before each use.
  if (slot && isDescriptor(load.getType()))
    return isTemporary(*slot);
  bool isCompilers =
      calleeName(object).starts_with("__kmpc_") || (slot && constructs.rootName(slot).empty());
  return !isMemberwise && !isCompilers && (name.empty() || constructs.rootName(to) != name);
}

// The local variable in which a pointer, or a descriptor that is made of it, is stored; or null.
Value *holderOf(Instruction &use, bool ofDescriptor) {
  Instruction *at = &use;
  if (auto *copy = dyn_cast<MemCpyInst>(at); copy && ofDescriptor)
    return dyn_cast<AllocaInst>(copy->getDest());
  while ((isa<InsertValueInst>(at) || (ofDescriptor && isDescriptor(at->getType()))) &&
         at->hasOneUse())
    at = at->user_back();
  return isa<StoreInst>(at) ? dyn_cast<AllocaInst>(at->getOperand(1)) : nullptr;
}

// Finds the tests that one variable needs.
class Search {
public:
  SmallVector<LoadInst *> reads;
  SmallVector<Instruction *> writes;
  bool seesAllWrites = true;

  Search(const Declaration &variable, Constructs &constructs, bool isFortran,
         std::map<Function *, DominatorTree> &dominators)
      : variable(variable), constructs(constructs), dominators(dominators), isFortran(isFortran) {}

  // `isIndirect` says that the uses are those of a pointer or descriptor that leads to the variable.
  void visit(const AddressUses &uses, bool isIndirect, bool isSet) {
    if (!visited.insert({&uses, isSet}).second)
      return;
    SmallVector<Touch> touches, setters;
    gather(uses, isIndirect, touches);
    copy_if(touches, std::back_inserter(setters),
            [](const Touch &each) { return each.use->mayWrite(); });
    for (const Touch &touch : touches) {
      const AddressUse &use = *touch.use;
      bool isSetHere = isSet || any_of(ArrayRef(setters).take_front(MostSetters),
                                       [&](const Touch &setter) { return sets(setter, *use.at); });
      auto *load = dyn_cast<LoadInst>(use.at);
      if (load && !isSetHere && isUsed(*load, variable.debug->getName(), constructs, isFortran))
        reads.push_back(load);
      if (use.inner)
        visit(*use.inner, touch.isIndirect, isSetHere);
      else if (use.mayWrite())
        writes.push_back(use.at);
      bool isRetained = use.kind == AddressUse::Escapes || isa<InvokeInst>(use.at);
      bool isInBulk = use.mayWrite() && !isa<StoreInst>(use.at) && variable.size > sizeof(int32_t);
      seesAllWrites &= use.inner || !(isRetained || isInBulk);
    }
  }

private:
  enum { MostSetters = 64 };
  struct Touch {
    const AddressUse *use;
    bool isIndirect;
  };

  // The uses within one function, also through the local pointers and descriptors that it sets.
  void gather(const AddressUses &uses, bool isIndirect, SmallVectorImpl<Touch> &touches) {
    seesAllWrites &= !isIndirect;
    for (const AddressUse &use : uses.list) {
      bool hands = use.kind == (isIndirect ? AddressUse::Reads : AddressUse::Escapes);
      Value *holder = hands ? holderOf(*use.at, isIndirect) : nullptr;
      if (holder && holders.insert(holder).second)
        gather(constructs.usesOf(holder), true, touches);
      else if (isIndirect && hands && use.leadingBytes && use.at->getType()->isPointerTy())
        gather(constructs.usesOf(use.at), false, touches);
      else if (!holder && (!isIndirect || (!hands && use.kind != AddressUse::Writes)))
        touches.push_back({&use, isIndirect});
    }
  }

  // Whether what `read` reads counts as set. Code that is not seen may have set anything.
  bool sets(const Touch &setter, Instruction &read) {
    const AddressUse &use = *setter.use;
    Function *function = read.getFunction();
    DominatorTree &tree = dominators.try_emplace(function, *function).first->second;
    if (use.at == &read || !tree.dominates(use.at, &read))
      return false;
    if (use.inner)
      return use.escapes() || (!setter.isIndirect && use.leadingBytes &&
                               !use.inner->flowThroughFunction(variable.size).survives);
    auto *store = dyn_cast<StoreInst>(use.at);
    auto *load = dyn_cast<LoadInst>(&read);
    return !store || use.kind != AddressUse::Writes || use.leadingBytes >= variable.size ||
           (load && load->getPointerOperand()->getPointerOffsetFrom(
                        store->getPointerOperand(), read.getModule()->getDataLayout()) == 0);
  }

  const Declaration &variable;
  Constructs &constructs;
  std::map<Function *, DominatorTree> &dominators;
  bool isFortran;
  std::set<std::pair<const AddressUses *, bool>> visited;
  SmallPtrSet<const Value *, 8> holders;
};

// The integer as which a value's first bytes are compared; or null.
IntegerType *comparedType(Type *type) {
  if (auto *members = dyn_cast<StructType>(type);
      members && members->isLiteral() && !members->isEmptyTy())
    type = members->getElementType(0);
  unsigned bits = type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getKnownMinValue();
  return bits >= 8 ? IntegerType::get(type->getContext(), std::min(bit_floor(bits), 64U)) : nullptr;
}

void emitTest(mark_kind kind, Value *address, Type *type, Instruction &access, bool isCertain) {
  Constant *pattern =
      ConstantInt::get(type, APInt(64, UNSET_PATTERN).trunc(type->getIntegerBitWidth()));
  IRBuilder<> builder(kind == MARK_PATTERN_READ ? &access : access.getNextNode());
  Value *found = builder.CreateFreeze(loadUnchecked(builder, type, address));
  Value *isPattern = builder.CreateICmpEQ(found, pattern);
  builder.SetInsertPoint(emitRarely(isPattern, &*builder.GetInsertPoint()));
  builder.SetCurrentDebugLocation(access.getDebugLoc());
  addVariableMark(builder, kind, "", isCertain, address);
}

bool startsUnset(const Declaration &variable, const AddressUses &uses) {
  // Constructors, and flang's copies of components, would put tests all over the libraries' code.
  auto *type = dyn_cast_or_null<DICompositeType>(plainType(variable.debug->getType()));
  bool isPlainData = !type || !(type->getFlags() & DINode::FlagNonTrivial);
  // The compiler's own code that initializes an array walks through it with a pointer.
  DebugLoc place = cast<Instruction>(variable.address)->getDebugLoc();
  return isPlainData && none_of(uses.list, [&](const AddressUse &use) {
           bool assigns = calleeName(use.at).starts_with("_FortranAAssign");
           return isa<PHINode>(use.at) || (assigns && place && use.at->getDebugLoc() == place);
         });
}

// The tests of a module. A function's may serve several variables.
struct Tests {
  MapVector<LoadInst *, bool> reads; // Whether the pattern cannot be there by chance.
  MapVector<Instruction *, Value *> writes;

  // A small integer may hold the pattern by chance, unless each write is tested too.
  bool add(const Declaration &variable, const Search &search) {
    const Function *own = cast<Instruction>(variable.address)->getFunction();
    bool hasAny = false, testsWrites = false;
    for (LoadInst *read : search.reads) {
      IntegerType *type = comparedType(read->getType());
      bool isBoolean =
          isa<TruncInst>(read->user_back()) && read->user_back()->getType()->isIntegerTy(1);
      bool isNeverWritten = read->getFunction() == own && search.writes.empty();
      if (!type || (type->getBitWidth() < 32 && !isBoolean && !isNeverWritten))
        continue;
      bool isSmall = read->getType()->isIntegerTy() && type->getBitWidth() <= 32 && !isBoolean;
      reads.insert({read, true}).first->second &= !isSmall || search.seesAllWrites;
      testsWrites |= isSmall;
      hasAny = true;
    }
    for (Instruction *write : search.writes)
      if (testsWrites && isa<StoreInst>(write) && write->getOperand(0)->getType()->isIntegerTy(32))
        writes[write] = getLoadStorePointerOperand(write);
      else if (testsWrites && search.seesAllWrites && !isa<StoreInst>(write) &&
               write->getFunction() == own)
        writes[write] = variable.address;
    return hasAny;
  }

  // In the bounds of a loop, clang reads the loop's private copies from an undefined address. The
  // optimizer would drop the whole construct for that, so the read gets a copy of its own.
  void addBound(LoadInst &read) {
    IRBuilder<> entry(&read.getFunction()->front().front()), builder(&read);
    read.setOperand(0, entry.CreateAlloca(read.getType()));
    addVariableMark(builder, MARK_PRIVATE_COPY, "", 0, read.getPointerOperand(),
                    ConstantExpr::getSizeOf(read.getType()));
    reads[&read] = true;
  }
};

} // namespace

void markUnsetCopies(Module &module, Constructs &constructs) {
  std::map<Function *, DominatorTree> dominators;
  SmallVector<PrivateCopy> tested;
  Tests tests;
  for (Function &function : module)
    for (auto [variable, line] : privateCopiesIn(function, constructs)) {
      const AddressUses &uses = constructs.usesOf(variable.address);
      bool isAllocated = !allocationsOf(variable).empty();
      if (!startsUnset(variable, uses) ||
          (!isAllocated && !uses.flowFrom(cast<Instruction>(variable.address), variable.size).read))
        continue;
      Search search(variable, constructs, isFromFlang(module), dominators);
      search.visit(uses, isAllocated, false);
      if (tests.add(variable, search))
        tested.push_back({variable, line});
    }
  for (Function &function : module)
    for (Instruction &each : instructions(function))
      if (isa<LoadInst>(each) && isa<UndefValue>(each.getOperand(0)) &&
          comparedType(each.getType()))
        tests.addBound(cast<LoadInst>(each));
  for (auto &[variable, line] : tested)
    markBirth(variable, MARK_PRIVATE_COPY, line);
  for (auto [write, address] : tests.writes)
    emitTest(MARK_PATTERN_WRITTEN, address, Type::getInt32Ty(module.getContext()), *write, true);
  for (auto [read, isCertain] : tests.reads)
    emitTest(MARK_PATTERN_READ, read->getPointerOperand(), comparedType(read->getType()), *read,
             isCertain);
}

} // namespace archer
