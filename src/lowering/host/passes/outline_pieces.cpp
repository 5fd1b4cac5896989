#include "lowering/host/passes/outline_pieces.hpp"

#include "lowering/host/common/long_code.hpp"
#include "lowering/target.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace falx::lowering::host {
namespace {

/// In instructions.
constexpr unsigned piece_length = 1500;
/// Variables lose their lifetime markers, and so no longer share the stack's memory.
constexpr std::uint64_t most_variable_bytes = 512 << 10;

/// Whether the call would mean something else in a function of its own.
bool is_tied_to_function(const llvm::CallInst* call) {
  return call->hasFnAttr(host_features_mark) || call->getIntrinsicID() == llvm::Intrinsic::stacksave ||
         call->getIntrinsicID() == llvm::Intrinsic::addressofreturnaddress;
}

bool may_cut(Function& function) {
  std::uint64_t bytes = 0;
  for (const llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function)) {
    if (!variable->isStaticAlloca()) return false;
    bytes += *variable->getAllocationSize(function.getDataLayout());
  }
  return bytes <= most_variable_bytes && llvm::none_of(instructions_of<llvm::CallInst>(function), is_tied_to_function);
}

void split_long_blocks(Function& function) {
  for (BasicBlock* block : llvm::to_vector(llvm::make_pointer_range(function))) {
    llvm::SmallVector<Instruction*> cuts;
    unsigned length = 0;
    for (Instruction& each : *block)
      if (!llvm::isa<llvm::PHINode, llvm::AllocaInst>(each) && ++length % piece_length == 0) cuts.push_back(&each);
    for (Instruction* cut : llvm::reverse(cuts)) block->splitBasicBlock(cut);
  }
}

/// Returns the first block of each piece, with inner pieces before those that call them.
llvm::SmallVector<BasicBlock*> choose_starts(Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::DenseMap<const llvm::Loop*, std::size_t> loop_lengths;
  for (const BasicBlock& block : function)
    for (const llvm::Loop* loop = loops.getLoopFor(&block); loop != nullptr; loop = loop->getParentLoop())
      loop_lengths[loop] += block.size();
  const auto may_start = [&](const BasicBlock* block) {
    const llvm::Loop* loop = loops.getLoopFor(block);
    return !block->isEntryBlock() && (loop == nullptr || loop_lengths[loop] >= piece_length);
  };

  llvm::SmallVector<BasicBlock*> starts;
  llvm::DenseMap<const llvm::DomTreeNode*, std::size_t> uncut_below;
  for (const llvm::DomTreeNode* node : llvm::post_order(dominators.getRootNode())) {
    const std::size_t length = uncut_below.lookup(node) + node->getBlock()->size();
    if (length >= piece_length && may_start(node->getBlock()))
      starts.push_back(node->getBlock());
    else
      uncut_below[node->getIDom()] += length;
  }
  return starts;
}

} // namespace

llvm::SmallVector<Function*> outline_pieces(Function& function) {
  llvm::SmallVector<Function*> pieces;
  if (!is_very_long(function) || !may_cut(function)) return pieces;
  llvm::EliminateUnreachableBlocks(function);
  // The extractor would move a variable's markers to the call, and so start its life again on every path.
  for (llvm::LifetimeIntrinsic* marker : instructions_of<llvm::LifetimeIntrinsic>(function)) marker->eraseFromParent();
  split_long_blocks(function);
  for (BasicBlock* start : choose_starts(function)) {
    llvm::SmallVector<BasicBlock*> blocks;
    llvm::DominatorTree(function).getDescendants(start, blocks);
    Function* piece = llvm::CodeExtractor(blocks).extractCodeRegion(llvm::CodeExtractorAnalysisCache(function));
    if (piece == nullptr) continue;
    piece->setName(function.getName() + " piece " + llvm::Twine(pieces.size() + 1));
    pieces.push_back(piece);
  }
  return pieces;
}

} // namespace falx::lowering::host
