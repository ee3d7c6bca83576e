// Calls of the language runtimes, which are not instrumented.
#include "passes.h"

namespace archer {
namespace {

StringRef importedCallee(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->isDeclarationForLinker() ? callee->getName() : "";
}

// The rest of the mangled name, or nothing.
StringRef methodOfString(const CallBase &call) {
  StringRef name = importedCallee(call);
  bool matches =
      name.consume_front("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE") ||
      name.consume_front("_ZNSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE");
  return matches && call.arg_size() ? name : "";
}

// These throw only for lack of memory.
bool fillsString(const CallBase &call) {
  return startsWithAny(methodOfString(call),
                       {"9_M_append", "9_M_assign", "10_M_replace", "14_M_replace_aux",
                        "6appendEPK", "6assignEPK", "6resize", "9push_back", "aSE", "pLE"});
}

} // namespace

bool isStandard(const Function &function) {
  static const TargetLibraryInfoImpl library{Triple(function.getParent()->getTargetTriple())};
  LibFunc known;
  return library.getLibFunc(function, known);
}

bool isArithmetic(const Function &function) {
  auto isNumber = [](Type *type) { return type->isFloatingPointTy() || type->isIntegerTy(); };
  ArrayRef<Type *> parameters = function.getFunctionType()->params();
  return isStandard(function) && all_of(parameters, isNumber) &&
         any_of(parameters, [](Type *type) { return type->isFloatingPointTy(); });
}

bool changesString(const CallBase &call) {
  return fillsString(call) ||
         startsWithAny(methodOfString(call), {"6append", "6assign", "6insert", "7replace", "5erase",
                                              "8_M_erase", "5clear"});
}

bool needsRuntimeFrame(const CallBase &call) {
  return !call.isMustTailCall() &&
         (importedCallee(call).starts_with("_FortranA") || fillsString(call));
}

// flang's runtime locks a unit for each statement, and TSan would take that to order the threads that
// print. So it sees neither the lock nor the accesses that the lock protects.
void hideOutputLocks(Function &function) {
  auto beginsOutput = [](const Value *value) {
    StringRef name = isa<CallInst>(value) ? importedCallee(*cast<CallInst>(value)) : "";
    return name.starts_with("_FortranAioBegin") && name.ends_with("Output") &&
           !name.contains("Internal");
  };
  for (Instruction &call : make_early_inc_range(instructions(function))) {
    if (!isa<CallInst>(call) || !(beginsOutput(&call) || beginsOutput(call.getOperand(0))))
      continue;
    IRBuilder<> before(&call), after(call.getNextNode());
    auto annotate = [&](IRBuilder<> &builder, const Twine &name) {
      FunctionCallee callee = function.getParent()->getOrInsertFunction(
          name.str(), builder.getVoidTy(), builder.getPtrTy(), builder.getInt32Ty());
      builder.CreateCall(callee, {Constant::getNullValue(builder.getPtrTy()), builder.getInt32(0)});
    };
    for (StringRef what : {"AnnotateIgnoreWrites", "AnnotateIgnoreSync"}) {
      annotate(before, what + "Begin");
      annotate(after, what + "End");
    }
  }
}

} // namespace archer
