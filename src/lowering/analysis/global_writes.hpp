#pragma once

#include <llvm/IR/Instructions.h>

namespace falx::lowering {

/// All of a GPU kernel's writes that may reach global memory.
///
/// All threads run the same code, so every write counts, whether it comes before a load or after it. Only alias scopes
/// tell a write from a load, and none counts if one is declared in a cycle, where `restrict` holds for one iteration at
/// a time.
class global_writes {
public:
  /// `is_barrier` recognises the target's barriers, which LLVM takes for writes.
  global_writes(llvm::Function& kernel, llvm::function_ref<bool(const llvm::CallInst&)> is_barrier);

  /// Whether what the load reads may change while the kernel runs. This is always true if the kernel could learn of a
  /// write by another kernel or the host: through a fence, an atomic or volatile load, a compare-and-swap, a
  /// read-modify-write that is not relaxed, or a call that may write.
  bool may_change(const llvm::LoadInst& load) const;

  /// The number of writes that `may_change` compares a load with.
  std::size_t count() const { return m_known.size(); }

private:
  void add(llvm::Instruction& write);
  void add(const llvm::Instruction& write, const llvm::Value* pointer);

  llvm::SmallVector<llvm::AAMDNodes> m_known;
  bool m_unknown = false;
  bool m_scopes_hold = true;
};

} // namespace falx::lowering
