#pragma once

// The steps of make_neutral, in order.

#include "lowering/target.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace falx::lowering::neutral {

/// Removes what belongs to the host alone: unwinding, instrumentation, processor features and the branches that
/// `__falx_is_device` rules out.
void remove_host_details(llvm::Module& module);

/// Links in the library functions that Falx supplies, and gives built-ins and C functions their neutral forms.
void replace_library_calls(llvm::Module& module, const options& settings);

/// Replaces the intrinsics and instructions that LLVM's own passes make of C functions, and that targets need not know.
void restore_library_calls(llvm::Module& module);

enum class flattening : bool {
  simplify, ///< Inline all but large functions that have several callers, and simplify the result.
  minimal,  ///< Inline only what must be, and change nothing else.
};

/// Inlines into each kernel every function that depends on its launch: on work-item built-ins, local memory or bound
/// variables. Recursive calls stay calls.
void flatten(llvm::Module& module, flattening how);

/// Gives atomics and fences their scopes, local memory its globals and bound variables their places among the
/// arguments, and makes axes constant. Describes the bindings in the kernel.
void resolve_launch(kernel& flattened);

struct verdict {
  std::vector<diagnostic> errors;
  diagnostic host_only;
  llvm::SetVector<const llvm::Function*> imports;
  image::aspect_mask aspects = 0;
};

/// Judges a flattened kernel or exported function, with all that it still calls. `subject` begins each message.
verdict check(const llvm::Function& root, const std::string& subject, bool has_groups);

/// The optional features that one instruction needs.
image::aspect_mask aspects_of(const llvm::Instruction& instruction);

/// A copy of the list, so that the caller may replace the calls as it goes.
std::vector<llvm::CallInst*> calls_of(llvm::Function* function);

} // namespace falx::lowering::neutral
