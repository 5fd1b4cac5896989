#pragma once

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

/// Infers which address spaces each pointer of a kernel's module may point to. A pointer from the kernel's arguments
/// points to global memory. Any other that comes from an integer or from memory may point anywhere.
class space_analysis {
public:
  explicit space_analysis(llvm::Module& module);

  /// Returns the generic space if there is more than one. For a function, this describes the pointer that it returns.
  address_space space_of(const llvm::Value* pointer) const;
  bool may_be(const llvm::Value* pointer, address_space space) const;

private:
  using space_set = unsigned;

  space_set set_of(const llvm::Value* pointer) const;
  space_set derive(const llvm::Instruction& instruction) const;
  bool update(const llvm::Instruction& instruction);
  bool add(const llvm::Value* pointer, space_set spaces);

  llvm::DenseMap<const llvm::Value*, space_set> m_sets;
};

} // namespace falx::lowering::spirv
