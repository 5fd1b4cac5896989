#pragma once

// The marks that a kernel carries from the source to its instrumentation, under -fsanitize=sycl. The headers make
// some of them (<sycl/detail/checks.hpp>), and `mark_reads` makes the rest.

#include "image/checked_abi.hpp"

#include <llvm/IR/Module.h>

#include <optional>

namespace falx::lowering::checked {

inline constexpr const char* array_mark = "__falx_checked_array";
inline constexpr const char* element_mark = "__falx_checked_element";
inline constexpr const char* mismatch_mark = "__falx_checked_mismatch";
inline constexpr const char* begin_items_mark = "__falx_checked_begin_items";
inline constexpr const char* next_item_mark = "__falx_checked_next_item";
inline constexpr const char* end_items_mark = "__falx_checked_end_items";

/// The calls of the function of that name, in a list that survives their removal.
llvm::SmallVector<llvm::CallInst*> calls_named(llvm::Module& module, llvm::StringRef name);

/// Turns each kernel's call of `__falx_checked_kernel` into an attribute.
void find_checked_kernels(llvm::Module& module);
bool has_checked_kernels(const llvm::Module& module);

/// Removes the headers' marks. An unchecked kernel has some if it calls a function from a checked file.
void drop_checks(llvm::Module& module);

/// A read that the source makes.
struct marked_read {
  llvm::Value* address;
  llvm::Value* bytes;
  image::checked_operation operation;
};

/// Marks each plain read that may be of shared memory, and then promotes variables to registers. It marks a function
/// only once.
///
/// The checker is told of these marks and not of the loads. Later passes split a copied structure into a load for each
/// member and for its padding, and those would look like reads of memory that has no value. A mark is an `llvm.assume`,
/// which does not keep a variable in memory.
void mark_reads(llvm::Module& module);

/// Returns nothing if the instruction is no such mark, or if what it read has since become a register.
std::optional<marked_read> read_marked_by(const llvm::Instruction& instruction);

} // namespace falx::lowering::checked
