#pragma once

// A gang's loads and stores.

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

/// The most elements from one lane's to the next's that are shuffled at all.
inline constexpr std::int64_t longest_record = 16;

/// What each lane reads or writes around its own address.
struct access {
  Value* address;                    ///< In the original code.
  llvm::SmallVector<leaf, 4> fields; ///< Integers, reals and pointers of 1, 2, 4 or 8 bytes.
  llvm::Align alignment;             ///< Of every field.
  llvm::AAMDNodes aliasing = llvm::AAMDNodes();
};

builder::values emit_load(gang& g, const access& place);
void emit_store(gang& g, const access& place, llvm::ArrayRef<Value*> data);

/// Whether the shape of a linear address holds, fit to branch on. Null is true.
Value* guess_about(gang& g, const Value* address);

/// Emits the loads and stores of a block, joining those that reach neighbouring fields.
class access_emitter {
public:
  explicit access_emitter(gang& at) : g(at) {}

  void load(llvm::LoadInst& original);
  void store(llvm::StoreInst& original);

private:
  gang& g;
  llvm::SmallPtrSet<const Instruction*, 8> m_joined;
  /// Stores that wait for the last of their group, by that last.
  llvm::DenseMap<const Instruction*, llvm::SmallVector<Instruction*>> m_put_off;
};

} // namespace falx::lowering::host
