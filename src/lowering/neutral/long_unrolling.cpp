#include "lowering/neutral/long_unrolling.hpp"

#include "lowering/analysis/loop_facts.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::lowering::neutral {
namespace {

/// The instructions that pragmas may add to a function.
constexpr std::uint64_t most_growth = 1200;

constexpr llvm::StringLiteral llvm_prefix = "llvm.loop.unroll.";
constexpr llvm::StringLiteral hidden_prefix = "falx.loop.unroll.";

/// Renames the options of the loop that this terminator closes. Returns whether any had the old prefix.
bool rename_options(llvm::Instruction& latch, llvm::StringRef from, llvm::StringRef to) {
  const llvm::MDNode* id = latch.getMetadata(llvm::LLVMContext::MD_loop);
  if (id == nullptr) return false;
  llvm::LLVMContext& context = latch.getContext();
  llvm::SmallVector<llvm::MDNode*> renamed;
  for (const llvm::MDOperand& operand : llvm::drop_begin(id->operands())) {
    const auto* option = llvm::dyn_cast<llvm::MDTuple>(operand);
    if (option == nullptr || option->getNumOperands() == 0) continue;
    const auto* name = llvm::dyn_cast<llvm::MDString>(option->getOperand(0));
    if (name == nullptr || !name->getString().starts_with(from)) continue;
    llvm::SmallVector<llvm::Metadata*> parts(option->operands());
    parts[0] = llvm::MDString::get(context, (to + name->getString().drop_front(from.size())).str());
    renamed.push_back(llvm::MDNode::get(context, parts));
  }
  if (renamed.empty()) return false;
  latch.setMetadata(
      llvm::LLVMContext::MD_loop,
      llvm::makePostTransformationMetadata(context, latch.getMetadata(llvm::LLVMContext::MD_loop), {from}, renamed));
  return true;
}

/// The length of a loop after unrolling, if loops that would exceed `longest` are kept. It appends those to `kept`.
std::uint64_t unrolled_length(llvm::Loop& loop, loop_facts& facts, std::uint64_t longest,
                              llvm::SmallVectorImpl<llvm::Loop*>& kept) {
  std::uint64_t length = 0;
  for (llvm::Loop* inner : loop) length += unrolled_length(*inner, facts, longest, kept);
  for (const llvm::BasicBlock* block : loop.blocks())
    if (facts.loops.getLoopFor(block) == &loop) length += block->size();
  if (llvm::hasUnrollTransformation(&loop) != llvm::TM_ForcedByUser) return length;
  // Before rotation, the header runs once more than the body.
  const std::uint64_t trips = std::max(facts.evolution.getSmallConstantTripCount(&loop), 2U) - 1;
  if (trips == 1 || trips * length <= longest) return trips * length;
  kept.push_back(&loop);
  return length;
}

bool has_pragma(const llvm::BasicBlock& block) {
  llvm::MDNode* id = block.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
  return llvm::any_of(std::array{"enable", "full", "count"}, [&](const char* option) {
    return llvm::findOptionMDForLoopID(id, (llvm_prefix + option).str()) != nullptr;
  });
}

} // namespace

void defer_long_unrolling(llvm::Function& function) {
  if (llvm::none_of(function, has_pragma)) return;
  loop_facts facts(function);
  llvm::SmallVector<llvm::Loop*> kept;
  const auto growth = [&](std::uint64_t longest) {
    kept.clear();
    std::uint64_t added = 0;
    for (llvm::Loop* loop : facts.loops) {
      llvm::SmallVector<llvm::Loop*> all;
      added += unrolled_length(*loop, facts, longest, kept) - unrolled_length(*loop, facts, 0, all);
    }
    return added;
  };
  for (std::uint64_t longest = 2 * most_growth; growth(longest) > most_growth;) longest /= 2;
  for (const llvm::Loop* loop : kept) {
    llvm::SmallVector<llvm::BasicBlock*> latches;
    loop->getLoopLatches(latches);
    for (llvm::BasicBlock* latch : latches) rename_options(*latch->getTerminator(), llvm_prefix, hidden_prefix);
  }
}

bool restore_pragmas(llvm::Function& function) {
  bool found = false;
  for (llvm::BasicBlock& block : function) found |= rename_options(*block.getTerminator(), hidden_prefix, llvm_prefix);
  return found;
}

} // namespace falx::lowering::neutral
