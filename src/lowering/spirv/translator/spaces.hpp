#pragma once

#include "lowering/spirv/translator/steps.hpp"

namespace falx::lowering::spirv {

/// Where each pointer of a kernel's module may lead. A pointer from the kernel's arguments leads to global memory, and
/// any other that was a number or in memory may lead anywhere.
class space_analysis {
public:
  explicit space_analysis(llvm::Module& module);

  /// Generic where it is not one space. For a function, that of the pointer which it returns.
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
