#pragma once

// Emits calls of the functions that LLVM's back end turns into SPIR-V instructions, such as `__spirv_ControlBarrier`.

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {

/// The values are those of SPIR-V.
enum execution_scope : std::uint8_t { work_group_scope = 2, sub_group_scope = 3 };

enum class effect : std::uint8_t { none, memory, convergent };

/// Calls the built-in of this name, which `rebuild` later mangles. A pointer operand points to a `pointee`.
llvm::CallInst* call_builtin(builder& out, const llvm::Twine& name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> operands, effect kind = effect::none,
                             llvm::Type* pointee = nullptr);
/// The name that `call_builtin` was given, or empty for any other function.
llvm::StringRef builtin_name(const llvm::Function& function);
/// Declares such a built-in under the mangled name that the back end expects for these operand types.
llvm::Function* declare_mangled(llvm::Module& module, const llvm::Function& builtin, llvm::FunctionType* type);
/// Reads one axis of a built-in variable, such as "WorkgroupId".
llvm::Value* read_variable(builder& out, const char* name, unsigned axis);
/// Emits a barrier that orders all local and global memory.
llvm::Value* call_barrier(builder& out, execution_scope scope);
/// Reads one of the specialization constants that the runtime sets, as a boolean.
llvm::Value* read_switch(builder& out, image::spirv_switch which);
/// Splits an entry's first block after its allocas and specialization constants, which must stay in the first block.
/// Returns the second half.
llvm::BasicBlock* split_off_body(llvm::BasicBlock& start);

} // namespace falx::lowering::spirv
