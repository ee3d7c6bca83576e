// The OpenMP constructs of an unoptimized module from clang or flang, and how each one uses each
// variable. Variables come from the debug information, so without that there are none.
#pragma once

#include "abi/facts.h"
#include "llvm.h"

namespace archer {

// uses.cpp: what the code does with the memory of a variable, in its own function and in all that
// are handed its address. Only uses that are understood are listed as such; any other is an escape.

// Whether the compiler made the function out of a construct.
bool isOutlined(const Function &function);

// Unoptimized code keeps each parameter in a stack slot. Gives the store, if it is the only one.
const StoreInst *onlyStoreTo(const Value *slot);

struct AddressUse;

// What happens to a value from some point on, until all of the variable is written.
struct ValueFlow {
  bool read = false;     // Whether it may be read.
  bool survives = false; // Whether it may still be there at the end.
};

struct AddressUses {
  SmallVector<Value *, 1> addresses; // The variable's, as this function knows it.
  Function *function = nullptr;      // Null for a global, whose uses are in many.
  std::vector<AddressUse> list;
  bool mayRead = false, mayWrite = false, escapes = false;

  // Follows the variable, of `size` bytes, from each of `starts` to a return or to a block for
  // which `isEnd` holds.
  ValueFlow flowFrom(ArrayRef<const Instruction *> starts, uint64_t size,
                     function_ref<bool(const BasicBlock *)> isEnd = nullptr) const;
  ValueFlow flowThroughFunction(uint64_t size) const;

private:
  mutable SmallDenseMap<uint64_t, ValueFlow, 1> flowsBySize;
};

struct AddressUse {
  enum Kind {
    Reads,
    Writes,
    MayReadAndWrite, // It keeps no copy of the address: an atomic, or a Fortran call.
    Passes,          // To a function, a region or a task, which `inner` describes.
    Escapes,
  } kind;
  Instruction *at;
  uint64_t leadingBytes = 0; // How many it covers from the variable's start; 0 if it is elsewhere.
  const AddressUses *inner = nullptr;

  bool mayRead() const { return inner ? inner->mayRead : kind != Writes; }
  bool mayWrite() const { return inner ? inner->mayWrite : kind != Reads; }
  bool escapes() const { return inner ? inner->escapes : kind == Escapes; }
  bool entersConstruct() const { return inner && isOutlined(*inner->function); }
};

// Finds and owns them.
class UseFinder {
public:
  explicit UseFinder(bool isFortran) : isFortran(isFortran) {}
  const AddressUses &of(Value *address) { return *find({address}); }

private:
  const AddressUses *find(ArrayRef<Value *> addresses);
  void follow(Value *pointer, bool atStart, AddressUses &uses);
  AddressUse useByCall(CallBase &call, unsigned position, bool atStart);
  AddressUse useByCapture(StoreInst &store, bool atStart);
  AddressUse passTo(CallBase &call, ArrayRef<Value *> addresses, bool atStart);

  std::map<const Value *, AddressUses> found;
  SmallVector<const Value *> inProgress;
  bool isFortran;
};

// The function that holds the body of the region or task that a call starts; or null.
Function *bodyStartedBy(const CallBase &call);
// `std::max` or `std::min` of two numbers.
accumulation standardExtreme(const Value *call);

// accumulation.cpp: the operation, if these uses of a number do nothing but fold values into it.
accumulation accumulationOf(ArrayRef<const AddressUse *> uses, uint64_t size, bool isSigned);

// constructs.cpp: the constructs, and the variables that they use.

// Without typedefs and qualifiers.
const DIType *plainType(const DIType *type);

struct Declaration {
  const DIVariable *debug;
  Value *address; // A stack slot, a global, a Fortran dummy argument, or a task's copy.
  uint64_t size;  // In bytes; UINT64_MAX if that is not constant.
};

// Null unless the debug information describes all of a global as one variable.
const DIVariable *debugVariableOf(const GlobalVariable &global);

// Visits what the debug information says of the addresses of a function's variables.
using DeclarationVisitor =
    function_ref<void(const DILocalVariable *, Value *, const DIExpression *)>;
void visitDeclarations(Function &function, DeclarationVisitor visit);
// The variables and parameters of a function, with the compiler's own, such as `.omp.iv`.
SmallVector<Declaration> declarationsIn(Function &function);

struct ConstructVariable {
  Declaration declaration;
  bool isCopy; // A clause or a rule made it: private, firstprivate, reduction, a loop's index.
  SmallVector<const AddressUse *> inside;
  unsigned flags = 0; // Of abi/facts.h. All but READ and WRITTEN are for the whole variable.
  accumulation accumulates = ACCUMULATES_NOT;
};

// A combined construct is several, with one line.
struct Construct {
  Function *function; // The one that holds its body.
  CallBase *start;    // The call that forks the team or allocates the task; null for a loop.
  // For a loop (`for`, `distribute`, `taskloop`, `simd`), the body is that of one iteration.
  BasicBlock *entry, *exit = nullptr; // `exit` is null unless it is a loop.
  // NOLINTBEGIN(readability-redundant-member-init): they may be left out of a braced list.
  SmallPtrSet<const BasicBlock *, 16> blocks = {};
  const DIFile *file = nullptr;
  unsigned line = 0, lastLine = 0;
  SmallVector<ConstructVariable, 0> variables = {}; // Those that the body uses.
  // NOLINTEND(readability-redundant-member-init)

  bool contains(const Instruction *instruction) const {
    return blocks.contains(instruction->getParent());
  }
};

// It points into the module, and is valid until that changes.
class Constructs {
public:
  explicit Constructs(Module &module);
  const std::deque<Construct> &all() const { return constructs; }
  // The region or task whose body is this function; or null.
  const Construct *outlinedAs(const Function &function) const;
  const AddressUses &usesOf(Value *address) { return finder.of(address); }
  // The variable that has this address, in its function or in a construct within that; or zeros.
  Declaration declaredAt(const Value *address) const { return declared.lookup(address); }
  // The name of the variable from which an address is reached, through members, elements, pointers
  // and calls such as `operator[]`; or empty.
  StringRef rootName(const Value *pointer) const;

private:
  // One of the calls by which a variable came from its declaration to a construct.
  struct Step {
    const AddressUses *uses;
    const Instruction *call;
  };
  void addRegions(Function &function);
  void addLoops(Function &function, ArrayRef<Declaration> declarations);
  void add(Construct construct, const DIFile *file, unsigned line);
  void trace(const Declaration &declaration, const AddressUses &uses, SmallVectorImpl<Step> &steps);
  void judge(const Construct &construct, ConstructVariable &variable, const AddressUses &uses,
             ArrayRef<Step> steps);

  std::deque<Construct> constructs;
  DenseMap<const Function *, SmallVector<Construct *>> byFunction;
  DenseMap<const Value *, Declaration> declared;
  UseFinder finder;
};

bool isFromFlang(const Module &module);

// reach.cpp: whether a construct may reach a global other than by naming it in its own body.
bool mayReachIndirectly(const Construct &construct, const AddressUses &global);

} // namespace archer
