// Takes over the checking of plain accesses from TSan's pass, which keeps atomics and call stacks.
// It runs after inlining but before the vectorizers, so it sees the program's own accesses at their
// own lines, and the loops that it leaves free of calls are vectorized as usual.
#include "describe/constructs.h"
#include "describe/marks.h"
#include "passes.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace archer {
namespace {

bool isSanitized(const Function &function) {
  return !function.isDeclaration() && function.hasFnAttribute(Attribute::SanitizeThread) &&
         !function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) &&
         !function.hasFnAttribute(Attribute::Naked) &&
         function.getParent()->getDataLayout().getPointerSizeInBits() == 64;
}

// A loop that calls TSan cannot be vectorized, and clang would warn if a pragma asked for that.
// Unrolling it would only take time.
void keepLoopsScalar(Function &function, const Clones &clones) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    auto calls = [](const BasicBlock *block) {
      return any_of(*block, [](const Instruction &each) {
        return isa<CallBase>(each) && cast<CallBase>(each).cannotMerge();
      });
    };
    if (!clones.unchecked.contains(loop->getHeader()) && any_of(loop->blocks(), calls)) {
      addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
      loop->setLoopAlreadyUnrolled();
    }
  }
}

// What was inferred of the function's effects no longer holds.
void forgetEffects(Function &function) {
  for (auto kind :
       {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable, Attribute::SanitizeThread})
    function.removeFnAttr(kind);
}

// A thread-local variable can lead a task to any memory that its thread owns.
void markThreadLocals(Function &function) {
  auto isThreadLocal = [](const Value *operand) {
    bool isCxxWrapper = isa<Function>(operand) && operand->getName().starts_with("_ZTW");
    return isCxxWrapper || (isa<Constant>(operand) && cast<Constant>(operand)->isThreadDependent());
  };
  auto usesOne = [&](const Instruction &each) {
    return any_of(each.operand_values(), isThreadLocal);
  };
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (any_of(instructions(function), usesOne))
    addMark(builder, MarkRole::Passive, archer::bytesOf(mark_site{MARK_THREAD_LOCAL, false}));
}

void instrument(Function &function, const SyncFree &syncFree, TargetLibraryInfo &library) {
  removeUnreachableBlocks(function);
  Objects unshared = privateObjectsOf(function);
  markThreadLocals(function);
  hideOutputLocks(function);
  Clones clones = makeClones(function, syncFree);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  Checks checks;
  SmallVector<Instruction *> copies;
  SmallVector<CallBase *> runtimeCalls;
  bool hasAtomics = false;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    if (clones.unchecked.contains(block))
      continue;
    for (Instruction &instruction : *block) {
      hasAtomics |= instruction.isAtomic();
      auto isShared = [&](const Value *operand) {
        return operand->getType()->isPtrOrPtrVectorTy() && !isa<Function>(operand) &&
               !isPrivate(operand, unshared);
      };
      if (auto *call = dyn_cast<CallBase>(&instruction); call && needsRuntimeFrame(*call))
        runtimeCalls.push_back(call);
      if (!isMark(instruction) && instruction.mayReadOrWriteMemory() &&
          any_of(instruction.operand_values(), isShared) &&
          !addAccesses(instruction, loops.getLoopFor(block), checks))
        copies.push_back(&instruction);
    }
  }
  erase_if(checks, [&](const Check &check) { return isPrivate(check.address, unshared); });
  for (Check &check : checks)
    check.view = clones.checked.lookup(check.before->getParent());
  dropReadsBeforeWrites(checks);
  if (!function.hasOptNone()) {
    AssumptionCache assumptions(function);
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    Analyses analyses = {dominators, loops, evolution, syncFree, clones};
    hoistRanges(checks, analyses);
    gatherSpans(checks, analyses);
  }
  emitChecks(checks);
  for (Instruction *copy : copies)
    emitSanitizerCopy(*copy);
  for (CallBase *call : runtimeCalls)
    emitRuntimeFrame(*call);
  if (clones.ofWholeFunction && !hasAtomics)
    emitFrame(function, clones);
  for (Instruction *each : to_vector(make_pointer_range(instructions(function))))
    if (isMark(*each))
      emitMarkCall(cast<CallInst>(*each));
  keepLoopsScalar(function, clones);
}

bool isValid(const Module &module) {
  bool onlyDebugInformation;
  return !verifyModule(module, nullptr, &onlyDebugInformation);
}

void dropMarks(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (isMark(instruction)) {
        instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
        instruction.eraseFromParent();
      }
}

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  static bool isRequired() { return true; }
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &manager) {
    auto functions = to_vector(make_pointer_range(make_filter_range(module, isSanitized)));
    // clang makes invalid code of some untied tasks, and gets away with it. TSan's pass has those.
    bool wasValid = isValid(module);
    if (!wasValid)
      erase_if(functions, [](const Function *function) { return verifyFunction(*function); });
    auto &ofFunctions = manager.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    SyncFree syncFree(module);
    for (Function *function : functions) {
      instrument(*function, syncFree, ofFunctions.getResult<TargetLibraryAnalysis>(*function));
      recordSites(*function);
      forgetEffects(*function);
    }
    dropMarks(module);
    bool isDataOnly = all_of(module, [](const Function &each) { return each.isDeclaration(); });
    if ((isDataOnly || !functions.empty()) && none_of(module, isSanitized))
      emitUnitCount(module);
    // Released compilers do not look, and would make a wrong program.
    if (wasValid && !isValid(module))
      module.getContext().emitError("Archer's plugin failed on this file; please report that, and "
                                    "build with ARCHER_PLUGIN=0 meanwhile");
    return PreservedAnalyses::none();
  }
};

bool runsInFlang() {
  return StringRef(program_invocation_short_name).starts_with("flang");
}

// flang starts a region from the line that declares one of its variables, which others may share.
void placeRegions(const Constructs &constructs) {
  for (const Construct &region : constructs.all())
    if (calleeName(region.start).starts_with("__kmpc_fork_call") && region.start->getDebugLoc())
      region.start->setDebugLoc(DILocation::get(region.start->getContext(), region.line, 0,
                                                region.start->getDebugLoc()->getScope()));
}

// What must precede the optimizer, which would take away variables, loops and accesses.
struct DescribePass : PassInfoMixin<DescribePass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    // When flang's IR comes to clang it is optimized, and has been described.
    bool isSecondPass = StringRef(module.getModuleInlineAsm()).contains(FACTS_SECTION) ||
                        (isFromFlang(module) && !runsInFlang());
    if (!isSecondPass) {
      Constructs constructs(module);
      if (runsInFlang())
        placeRegions(constructs);
      writeFacts(module, constructs);
      if (runsInFlang() || any_of(module, isSanitized)) {
        markThreadprivates(module, constructs);
        markThreadTables(module, constructs);
        markUnsetCopies(module, constructs);
      }
    }
    for (Function &function : make_filter_range(module, isSanitized)) {
      markLanes(function);
      markIterations(function);
    }
    skipSelfCopies(module);
    keepStatics(module);
    return PreservedAnalyses::none();
  }
};

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(DescribePass()); });
  // flang's IR goes on to clang, which does the rest.
  if (runsInFlang())
    return;
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, auto...) { passes.addPass(InstrumentPass()); });
}

} // namespace
} // namespace archer

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo info = {};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "Archer";
  info.PluginVersion = ARCHER_VERSION;
  info.RegisterPassBuilderCallbacks = archer::registerPasses;
  return info;
}
