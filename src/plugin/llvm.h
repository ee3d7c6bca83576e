// The plugin is built as one file, so it names LLVM's headers once.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#include <cerrno>
#include <deque>
#include <map>
#include <set>

using namespace llvm;

// Empty for an indirect call, and for what is no call.
inline StringRef calleeName(const Value *value) {
  auto *call = dyn_cast_or_null<CallBase>(value);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

inline bool startsWithAny(StringRef name, ArrayRef<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

// A load of the plugin's own, which nothing is to check.
inline LoadInst *loadUnchecked(IRBuilder<> &builder, Type *type, Value *address,
                               size_t offset = 0) {
  address = offset ? builder.CreateConstGEP1_64(builder.getInt8Ty(), address, offset) : address;
  LoadInst *value = builder.CreateAlignedLoad(type, address, Align(1));
  value->setNoSanitizeMetadata();
  return value;
}

// Emits `if (condition) {}` for a rare case, and returns the end of its body.
inline Instruction *emitRarely(Value *condition, Instruction *before) {
  MDNode *weights = MDBuilder(before->getContext()).createBranchWeights(1, 1 << 20);
  return SplitBlockAndInsertIfThen(condition, before, false, weights);
}
