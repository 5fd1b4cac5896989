#pragma once

// The steps from a neutral kernel, alone in its module, to IR for LLVM's NVPTX back end. lower.cpp runs them in the
// order given here.

#include "image/ptx_abi.hpp"
#include "lowering/editing.hpp"
#include "lowering/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace falx::lowering::ptx {

using builder = llvm::IRBuilder<>;

inline constexpr unsigned global_address_space = 1;

/// Leaves only line numbers, in the form that does not make the driver turn its optimiser off.
void keep_line_numbers(llvm::Module& module);

struct local_memory_layout {
  std::uint64_t static_bytes = 0;
  bool held_by_launch = false;
};

/// Moves the kernel's own local memory into the launch's share if it is too large to be declared.
local_memory_layout place_local_memory(llvm::Module& module);

struct entry_point {
  llvm::Function* function;
  std::uint8_t items_per_thread;
};

/// Replaces the kernel with a function that takes the parameters of ptx_abi.hpp, and has no work-item built-in left.
entry_point make_entry(const kernel& source, const options& settings);
/// Tells LLVM that the pointers among the arguments lead to global memory.
void assume_global_arguments(llvm::Function& entry);
/// printf and failed assertions become the driver's.
void lower_reports(llvm::Module& module, const options& settings);
/// Asks for loops of constant length to be unrolled, up to a larger size than LLVM would by itself.
void request_unrolling(llvm::Function& function);
/// LLVM takes a maths function for one instruction, and computes it even where a condition rules its result out.
void restore_branches(llvm::Function& function);
/// Maths that the GPU has no instruction for becomes calls into the maths library, which is linked in.
void lower_maths(llvm::Module& module, const options& settings);

// After optimisation.

/// A lane that is named relative to the caller's needs no arithmetic of its own.
void simplify_shuffles(llvm::Function& entry);
/// The back end would copy a structure 8 bytes at a time, each load waiting for the store before it. This also aligns
/// private arrays for wide accesses.
void widen_transfers(llvm::Function& function);
/// The back end would declare a variable with a type such as `.u40`, which the optimiser makes and PTX lacks.
void widen_odd_variables(llvm::Module& module);
/// PTX cannot spell constants that lead back to themselves, so each thread writes those before it starts.
void write_circular_constants(llvm::Function& entry);
/// Loads of memory that the kernel provably never writes go through the read-only cache, and may be moved at will.
void mark_read_only_loads(llvm::Function& entry);
/// Makes this the kernel's second version, and returns its first line; or nothing, if it would gain nothing.
std::string assume_pointers_apart(llvm::Function& entry);

// For each version.

/// LLVM 22 moves pointers into the arguments to another address space, and crashes if one of those is compared.
void compare_argument_addresses_as_integers(llvm::Function& entry);
/// The driver starts no load before a branch, so a thread would wait for each in turn.
void start_loads_early(llvm::Function& entry);
/// The back end's strength reduction would redo in 64 bits a division whose result is extended.
void keep_divisions_narrow(llvm::Function& function);
/// Lets the kernel start before the one ahead of it has ended, unless read-only loads are worth more to it.
void mark_waits(llvm::Function& entry);
/// Spells out the orders and scopes that the back end would drop.
void lower_atomics(llvm::Function& function);

// What the steps share.

/// Roughly how many of the GPU's instructions this becomes.
std::uint64_t size_of(const llvm::Instruction& instruction);
/// Whether the block ends a loop whose length the driver will know, and which it may unroll.
bool is_left_to_driver(const llvm::BasicBlock& latch);
/// Whether `lower_maths` will make a call into the library of this.
bool needs_maths_library(const llvm::CallInst& call);
/// Calls one of its functions, by its C name, and corrects edge cases that it gets wrong.
llvm::Value* call_libclc(builder& out, llvm::StringRef name, llvm::FunctionCallee function,
                         llvm::MutableArrayRef<llvm::Value*> operands);
/// The body of a sub-group built-in or a barrier. `group_size` and `position` are linear, in 32 bits.
llvm::Value* lower_collective(builder& out, llvm::CallInst& call, llvm::function_ref<llvm::Value*()> group_size,
                              llvm::function_ref<llvm::Value*()> position);

} // namespace falx::lowering::ptx
