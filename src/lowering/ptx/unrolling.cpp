#include "lowering/ptx/unrolling.hpp"

#include "lowering/analysis/loop_facts.hpp"
#include "lowering/ptx/instruction_size.hpp"
#include "lowering/ptx/launch_constants.hpp"
#include "lowering/ptx/matrices.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::lowering::ptx {
namespace {

/// Sizes are in instructions.
constexpr std::uint64_t largest_unrolled_loop = 1500;
/// Matrices stay in registers only if the loops over them are unrolled, and most of their code then folds away.
constexpr std::uint64_t largest_unrolled_matrix_loop = 20'000;
/// A short loop of unknown length is unrolled, so that several of its loads are in flight at once.
constexpr std::uint64_t largest_short_loop = 64;
constexpr unsigned short_loop_copies = 4;

constexpr const char* left_to_driver = "llvm.loop.unroll.runtime.disable";

/// Whether finding the trip count takes a division, as it does when the step is a variable.
bool has_costly_length(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  return llvm::SCEVExprContains(evolution.getBackedgeTakenCount(&loop), [](const llvm::SCEV* part) {
    const auto* division = llvm::dyn_cast<llvm::SCEVUDivExpr>(part);
    return division != nullptr && !llvm::isa<llvm::SCEVConstant>(division->getRHS());
  });
}

/// Whether the trip count depends on launch constants alone. The driver then unrolls the loop without a remainder.
bool has_launch_constant_length(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  const auto depends_on = [&](bool constant) {
    return llvm::SCEVExprContains(evolution.getBackedgeTakenCount(&loop), [&](const llvm::SCEV* part) {
      const auto* leaf = llvm::dyn_cast<llvm::SCEVUnknown>(part);
      return leaf != nullptr && is_launch_constant(*leaf->getValue()) == constant;
    });
  };
  return depends_on(true) && !depends_on(false);
}

/// Stops LLVM from marking the loop with "nounroll" once it has unrolled it.
void let_driver_unroll_further(llvm::Loop& loop) {
  llvm::LLVMContext& context = loop.getHeader()->getContext();
  auto* progress = llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.mustprogress"));
  auto* after =
      llvm::MDNode::get(context, {llvm::MDString::get(context, "llvm.loop.unroll.followup_unrolled"), progress});
  loop.setLoopID(llvm::makePostTransformationMetadata(context, loop.getLoopID(), {}, {after}));
}

/// Makes the requests for a loop and those inside it. Returns the size that it will then have.
std::uint64_t consider(llvm::Loop& loop, const llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution) {
  std::uint64_t size = 0;
  for (llvm::Loop* inner : loop) size += consider(*inner, loops, evolution);
  for (const llvm::BasicBlock* block : loop.blocks())
    if (loops.getLoopFor(block) == &loop)
      for (const llvm::Instruction& instruction : *block) size += size_of(instruction);
  if (llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified) return size;

  const std::uint64_t trips = evolution.getSmallConstantTripCount(&loop);
  const bool holds_matrices = has_matrices(*loop.getHeader()->getModule());
  if (trips != 0 && trips * size <= (holds_matrices ? largest_unrolled_matrix_loop : largest_unrolled_loop)) {
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", trips);
    return trips * size;
  }
  if (llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop))) return size;
  if (has_launch_constant_length(loop, evolution)) {
    llvm::addStringMetadataToLoop(&loop, left_to_driver, 1);
  } else if (loop.isInnermost() && size <= largest_short_loop && !has_costly_length(loop, evolution)) {
    llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", short_loop_copies);
    let_driver_unroll_further(loop);
  }
  return size;
}

} // namespace

bool is_left_to_driver(const llvm::BasicBlock& latch) {
  llvm::MDNode* loop = latch.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
  return loop != nullptr && llvm::findOptionMDForLoopID(loop, left_to_driver) != nullptr;
}

void request_unrolling(llvm::Function& function) {
  loop_facts facts(function);
  for (llvm::Loop* loop : facts.loops) consider(*loop, facts.loops, facts.evolution);
}

} // namespace falx::lowering::ptx
