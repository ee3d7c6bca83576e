#include "describe/constructs.h"

namespace archer {
namespace {

uint64_t sizeOfType(const DIVariable *variable) {
  const DIType *type = plainType(variable->getType());
  return type && type->getSizeInBits() ? type->getSizeInBits() / 8 : UINT64_MAX;
}

// An outlined function describes its shared variables as references too.
bool isReference(const DIVariable *variable) {
  const DIType *type = plainType(variable->getType());
  return type && (type->getTag() == dwarf::DW_TAG_reference_type ||
                  type->getTag() == dwarf::DW_TAG_rvalue_reference_type);
}

// The runtime's first argument ends with ";file;function;line;column;;". flang's call has no line.
unsigned lineOfDirective(const CallBase &call) {
  auto *ident = dyn_cast<GlobalVariable>(call.getArgOperand(0));
  auto *fields = ident && ident->hasInitializer() ? ident->getInitializer() : nullptr;
  StringRef text;
  unsigned line = 0;
  if (fields && fields->getNumOperands() &&
      getConstantStringInfo(fields->getOperand(fields->getNumOperands() - 1), text))
    text.rtrim(';').rsplit(';').first.rsplit(';').second.getAsInteger(10, line);
  return line;
}

bool isInText(const Construct &construct, const Instruction &instruction) {
  const DILocation *place = instruction.getDebugLoc();
  return place && place->getFilename() == construct.file->getFilename() &&
         place->getLine() >= construct.line && place->getLine() <= construct.lastLine;
}

// Where a run of the body may meet a value that it did not write. After a barrier or the like, a
// thread of a region may be meant to see what another has written with a second statement.
SmallVector<const Instruction *> freshStarts(const Construct &construct, bool hasOneWrite) {
  SmallVector<const Instruction *> starts = {&construct.entry->front()};
  if (construct.exit || hasOneWrite)
    return starts;
  for (const Instruction &instruction : instructions(construct.function)) {
    StringRef name = calleeName(&instruction);
    if (name.starts_with("__kmpc_") && !name.ends_with("thread_num") && instruction.getNextNode())
      starts.push_back(instruction.getNextNode());
  }
  return starts;
}

} // namespace

void visitDeclarations(Function &function, DeclarationVisitor visit) {
  // When clang is to optimize, it has already turned most declarations into tracked assignments.
  for (Instruction &instruction : instructions(function)) {
#if LLVM_VERSION_MAJOR >= 19
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (!record.isDbgValue())
        visit(record.getVariable(), record.getAddress(), record.getExpression());
#else
    if (auto *assign = dyn_cast<DbgAssignIntrinsic>(&instruction))
      visit(assign->getVariable(), assign->getAddress(), assign->getExpression());
    else if (auto *declare = dyn_cast<DbgDeclareInst>(&instruction))
      visit(declare->getVariable(), declare->getAddress(), declare->getExpression());
#endif
  }
}

SmallVector<Declaration> declarationsIn(Function &function) {
  SmallVector<Declaration> declarations;
  SmallPtrSet<const Value *, 32> seen;
  auto add = [&](const DIVariable *variable, Value *address, const DIExpression *expression) {
    // clang's task finds each of its copies through a pointer, which it loads once.
    if (isa_and_nonnull<AllocaInst>(address) && expression->isDeref()) {
      auto load = find_if(address->users(), [](User *user) { return isa<LoadInst>(user); });
      address = load == address->user_end() ? nullptr : *load;
    } else if (expression->getNumElements() || !isa_and_nonnull<AllocaInst, Argument>(address)) {
      return;
    }
    if (!address || !address->getType()->isPointerTy() || !seen.insert(address).second)
      return;
    // flang 19 describes a derived type as an integer, so the slot knows better.
    auto *slot = dyn_cast<AllocaInst>(address);
    auto size = slot ? slot->getAllocationSize(function.getParent()->getDataLayout())
                     : TypeSize::getFixed(sizeOfType(variable));
    declarations.push_back({variable, address, size ? size->getKnownMinValue() : UINT64_MAX});
  };
  visitDeclarations(function, add);
  return declarations;
}

const DIVariable *debugVariableOf(const GlobalVariable &global) {
  SmallVector<DIGlobalVariableExpression *, 1> described;
  global.getDebugInfo(described);
  bool isWhole = described.size() == 1 && !described[0]->getExpression()->getNumElements();
  return isWhole ? described[0]->getVariable() : nullptr;
}

const DIType *plainType(const DIType *type) {
  while (auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getSizeInBits() || derived->getTag() == dwarf::DW_TAG_reference_type)
      break;
    type = derived->getBaseType();
  }
  return type;
}

bool isFromFlang(const Module &module) {
  return any_of(module.debug_compile_units(),
                [](const DICompileUnit *unit) { return unit->getProducer().contains("flang"); });
}

void Constructs::add(Construct construct, const DIFile *file, unsigned line) {
  if (!line || !file)
    return;
  construct.file = file;
  construct.line = construct.lastLine = line;
  for (const BasicBlock *block : construct.blocks)
    for (const Instruction &instruction : *block)
      if (const DILocation *place = instruction.getDebugLoc())
        if (place->getFilename() == construct.file->getFilename())
          construct.lastLine = std::max(construct.lastLine, place->getLine());
  Construct &kept = constructs.emplace_back(std::move(construct));
  byFunction[kept.function].push_back(&kept);
}

void Constructs::addRegions(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    Function *body = call ? bodyStartedBy(*call) : nullptr;
    if (!body || !body->getSubprogram())
      continue;
    Construct region = {body, call, &body->getEntryBlock()};
    for (const BasicBlock &block : *body)
      region.blocks.insert(&block);
    add(std::move(region), body->getSubprogram()->getFile(), lineOfDirective(*call));
    byFunction.try_emplace(&function);
  }
}

// clang counts the iterations of a directive's loop in `.omp.iv`; flang names the loop's blocks.
void Constructs::addLoops(Function &function, ArrayRef<Declaration> declarations) {
  SmallPtrSet<const BasicBlock *, 8> latches;
  for (const Declaration &declaration : declarations)
    if (declaration.debug->getName() == ".omp.iv")
      for (const User *user : declaration.address->users())
        if (auto *store = dyn_cast<StoreInst>(user))
          latches.insert(store->getParent());
  for (const BasicBlock &block : function)
    if (block.getName().starts_with("omp_") && block.getName().contains(".inc"))
      latches.insert(&block);
  // Generated code can have thousands, and the time to judge their variables grows with the square.
  enum { MostLoops = 300 };
  if (latches.empty() || latches.size() > MostLoops)
    return;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    const BasicBlock *header = loop->getHeader(), *latch = loop->getLoopLatch();
    const BasicBlock *test = header->getSingleSuccessor() ? header->getSingleSuccessor() : header;
    if (!latches.contains(latch) || succ_size(test) != 2)
      continue;
    const Instruction *branch = test->getTerminator();
    Construct each = {&function, nullptr, branch->getSuccessor(0), branch->getSuccessor(1)};
    SmallVector<BasicBlock *> blocks;
    dominators.getDescendants(each.entry, blocks);
    each.blocks.insert(blocks.begin(), blocks.end());
    const DILocation *place = latch->getTerminator()->getDebugLoc();
    for (const Instruction &instruction : *each.entry)
      place = place ? place : instruction.getDebugLoc().get();
    if (place && loop->contains(each.entry) && !loop->contains(each.exit))
      add(std::move(each), place->getFile(), place->getLine());
  }
}

void Constructs::judge(const Construct &construct, ConstructVariable &variable,
                       const AddressUses &uses, ArrayRef<Step> steps) {
  const AddressUses &root = steps.empty() ? uses : *steps.front().uses;
  const Declaration &declaration = variable.declaration;
  auto set = [&](variable_flag flag, bool holds) { variable.flags |= holds ? flag : 0; };
  unsigned writes = 0;
  for (const AddressUse *use : variable.inside) {
    writes += use->mayWrite();
    set(VARIABLE_READ, use->mayRead());
    set(VARIABLE_WRITTEN, use->mayWrite());
    set(VARIABLE_IN_NESTED, use->entersConstruct());
  }
  auto isOutside = [&](const BasicBlock *block) { return !construct.blocks.contains(block); };
  set(VARIABLE_READ_FIRST,
      !writes ||
          uses.flowFrom(freshStarts(construct, writes == 1), declaration.size, isOutside).read);
  set(VARIABLE_LEFT_UNWRITTEN,
      !writes || uses.flowFrom(&construct.entry->front(), declaration.size, isOutside).survives);

  ValueFlow after = {false, true};
  if (construct.exit && writes)
    after = uses.flowFrom(&construct.exit->front(), declaration.size);
  for (const Step &step : reverse(steps))
    if (writes && !after.read && after.survives && step.call->getNextNode())
      after = step.uses->flowFrom(step.call->getNextNode(), declaration.size);
  bool isAutomatic = isa<AllocaInst>(declaration.address);
  set(VARIABLE_READ_AFTER, !writes || after.read || (after.survives && !isAutomatic));

  auto isInHead = [&](const AddressUse &use) {
    return !construct.contains(use.at) && !use.entersConstruct() && isInText(construct, *use.at);
  };
  set(VARIABLE_IN_HEAD, any_of(uses.list, isInHead));
  bool isDeferred = false;
  for (const Step &step : steps) {
    set(VARIABLE_IN_HEAD, any_of(step.uses->list, isInHead));
    isDeferred |= calleeName(step.call).contains("task");
  }

  // An address that is given away only when the construct is over cannot be used in it.
  const Instruction *way = steps.empty() ? &construct.entry->front() : steps.front().call;
  for (const AddressUse &use : root.list)
    if (use.escapes() && !(variable.flags & VARIABLE_ALIASED))
      set(VARIABLE_ALIASED, !isAutomatic || isDeferred || isPotentiallyReachable(use.at, way));
  if (!root.function)
    set(VARIABLE_ALIASED, root.escapes || !writes || mayReachIndirectly(construct, root));
  // A `target` region gets a scalar by value, which hides what the program does with it later.
  auto *local = dyn_cast<DILocalVariable>(declaration.debug);
  set(VARIABLE_ALIASED, local && local->isParameter() && root.function &&
                            root.function->getName().starts_with("__omp_offloading"));

  const DIType *type = plainType(declaration.debug->getType());
  auto *number = dyn_cast_or_null<DIBasicType>(type);
  set(VARIABLE_COMPOUND, !number && !(type && type->getTag() == dwarf::DW_TAG_pointer_type));
  if (number && writes)
    variable.accumulates =
        accumulationOf(variable.inside, declaration.size,
                       number->getSignedness() != DIBasicType::Signedness::Unsigned);
}

// Adds the variable to each construct that has one of these uses, and follows it into those within.
void Constructs::trace(const Declaration &declaration, const AddressUses &uses,
                       SmallVectorImpl<Step> &steps) {
  for (const Value *address : uses.addresses)
    declared[address] = declaration;
  MapVector<Construct *, SmallVector<const AddressUse *>> users;
  for (const AddressUse &use : uses.list)
    for (Construct *construct : byFunction.lookup(use.at->getFunction()))
      if (construct->contains(use.at))
        users[construct].push_back(&use);
  auto *local = steps.empty() ? dyn_cast<DILocalVariable>(declaration.debug) : nullptr;
  for (auto &[construct, inside] : users) {
    // clang marks a copy as its own. flang gives it the line of the original.
    bool isCopy = local && (local->isArtificial() ||
                            (isOutlined(*construct->function) &&
                             local->getLine() < byFunction[construct->function][0]->line));
    construct->variables.push_back({declaration, isCopy, inside});
    judge(*construct, construct->variables.back(), uses, steps);
  }
  SmallPtrSet<const AddressUses *, 8> seen;
  for (const AddressUse &use : uses.list)
    if (uses.function && use.entersConstruct() && seen.insert(use.inner).second) {
      steps.push_back({&uses, use.at});
      trace(declaration, *use.inner, steps);
      steps.pop_back();
    }
}

const Construct *Constructs::outlinedAs(const Function &function) const {
  auto within = byFunction.lookup(&function);
  return !within.empty() && within[0]->start ? within[0] : nullptr;
}

StringRef Constructs::rootName(const Value *pointer) const {
  for (;;) {
    pointer = getUnderlyingObject(pointer);
    auto *call = dyn_cast<CallBase>(pointer);
    bool isMethod = call && calleeName(call).starts_with("_ZN") && !call->arg_empty() &&
                    call->getArgOperand(0)->getType()->isPointerTy();
    const DIVariable *variable = declaredAt(pointer).debug;
    StringRef name = variable ? variable->getName() : "";
    if (!name.empty() || !(isMethod || isa<LoadInst>(pointer)))
      return name;
    pointer = cast<Instruction>(pointer)->getOperand(0);
  }
}

Constructs::Constructs(Module &module) : finder(isFromFlang(module)) {
  for (Function &function : module)
    addRegions(function);
  SmallVector<Declaration, 0> variables;
  for (Function &function : module) {
    SmallVector<Declaration> declarations = declarationsIn(function);
    addLoops(function, declarations);
    bool startsConstruct =
        byFunction.count(&function) || any_of(instructions(function), [](Instruction &each) {
          return calleeName(&each).starts_with("__omp_offloading");
        });
    for (const Declaration &declaration : declarations) {
      declared[declaration.address] = declaration;
      if (startsConstruct && !isReference(declaration.debug) &&
          !declaration.debug->getName().starts_with("."))
        variables.push_back(declaration);
    }
  }
  for (GlobalVariable &global : module.globals())
    if (const DIVariable *debug = debugVariableOf(global)) {
      declared[&global] = {debug, &global, sizeOfType(debug)};
      if (!constructs.empty() && !global.isConstant() && !isReference(debug))
        variables.push_back(declared[&global]);
    }
  SmallVector<Step> steps;
  for (const Declaration &declaration : variables)
    trace(declaration, finder.of(declaration.address), steps);
}

} // namespace archer
