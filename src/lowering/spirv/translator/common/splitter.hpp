#pragma once

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

/// The base of the passes that replace each value of some types by a list of simpler values.
class splitter {
public:
  using parts = llvm::SmallVector<llvm::Value*, 4>;

  explicit splitter(llvm::Function& function)
      : m_out(function.getContext()), m_layout(function.getDataLayout()), m_function(function) {}
  virtual ~splitter() = default;

  void run();

protected:
  /// A value that is not split is its own one part.
  parts parts_of(llvm::Value* value);
  [[noreturn]] static void refuse(const llvm::Instruction& instruction);

  builder m_out; ///< Inserts before the instruction that is being rewritten.
  const llvm::DataLayout& m_layout;

private:
  virtual bool is_split(llvm::Type* type) const = 0;
  virtual parts split_constant(llvm::Constant& constant) = 0;
  /// Rewrites an instruction that defines or uses a split value, and returns the parts of its result. It is never given
  /// a phi, a freeze, or a select with a scalar condition.
  virtual parts rewrite(llvm::Instruction& instruction) = 0;

  parts rewrite_any(llvm::Instruction& instruction);

  llvm::Function& m_function;
  llvm::DenseMap<llvm::Value*, parts> m_parts;
};

} // namespace falx::lowering::spirv
