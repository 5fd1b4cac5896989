#pragma once

// Which memory a kernel's instructions touch, and in what order.

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::ptx {

/// Whether it surely leads to private memory, local memory or the kernel's parameters.
bool is_on_chip(const llvm::Value* pointer);

/// Of a load, a store or an atomic operation; otherwise null.
llvm::Value* address_of(llvm::Instruction& access);

/// Puts text into the PTX before an instruction. LLVM moves no access across it.
void insert_text(llvm::Instruction& before, const char* text);

/// All that a thread may run after one of some instructions.
class aftermath {
public:
  using edge = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;

  aftermath() = default;
  /// As if no thread took those edges.
  explicit aftermath(llvm::ArrayRef<edge> ignored) : m_ignored(llvm::from_range, ignored) {}

  void add(const llvm::Instruction& cause);
  bool includes(const llvm::Instruction& instruction) const;
  /// From its first instruction on.
  bool includes(const llvm::BasicBlock& block) const { return m_blocks.contains(&block); }

private:
  llvm::DenseSet<edge> m_ignored;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::Instruction*> m_first_causes;
  llvm::DenseSet<const llvm::BasicBlock*> m_blocks;
};

} // namespace falx::lowering::ptx
