#include "lowering/wrapping_indices.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::lowering {
namespace {

/// Whether the loop extends its counters from two or more types. SCEV keeps an extension only of one that may wrap.
bool wraps_at_two_widths(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SmallPtrSet<const llvm::Type*, 2> types;
  const auto adds_second_type = [&](const llvm::SCEV* part) {
    if (!llvm::isa<llvm::SCEVZeroExtendExpr, llvm::SCEVSignExtendExpr>(part)) return false;
    const llvm::SCEV* narrow = part->operands().front();
    if (!evolution.isLoopInvariant(narrow, &loop) && evolution.containsAddRecurrence(narrow))
      types.insert(narrow->getType());
    return types.size() > 1;
  };
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& each : *block)
      if (evolution.isSCEVable(each.getType()) && llvm::SCEVExprContains(evolution.getSCEV(&each), adds_second_type))
        return true;
  return false;
}

} // namespace

llvm::PreservedAnalyses wrapping_indices_pass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() && wraps_at_two_widths(*loop, evolution))
      llvm::addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
  return llvm::PreservedAnalyses::all();
}

} // namespace falx::lowering
