#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering {

/// The part of a function that a thread may run after one of a set of instructions, the origins. It follows the
/// control-flow graph alone, and so holds for any graph. An origin is included only if it can follow an origin too.
class downstream_code {
public:
  using edge = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;

  downstream_code() = default;
  /// Proceeds as if no thread took those edges.
  explicit downstream_code(llvm::ArrayRef<edge> ignored) : m_ignored(llvm::from_range, ignored) {}

  void add(const llvm::Instruction& origin);
  bool includes(const llvm::Instruction& instruction) const;
  /// Whether it includes the whole block, from its first instruction on.
  bool includes(const llvm::BasicBlock& block) const { return m_blocks.contains(&block); }

private:
  llvm::DenseSet<edge> m_ignored;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::Instruction*> m_first_origins;
  llvm::DenseSet<const llvm::BasicBlock*> m_blocks;
};

} // namespace falx::lowering
