#pragma once

// The steps from a neutral kernel to IR that LLVM's SPIR-V back end and the drivers are known to handle. translate.cpp
// runs them in the order given here, and each may rely on those before it. Any of them may throw `refusal`.

#include "image/spirv_abi.hpp"
#include "lowering/editing.hpp"
#include "lowering/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <stdexcept>

namespace falx::lowering::spirv {

/// Why the kernel can have no SPIR-V.
struct refusal : std::runtime_error {
  explicit refusal(const llvm::Twine& reason) : std::runtime_error(reason.str()) {}
};

/// SPIR-V's storage classes, as LLVM numbers them.
enum address_space : std::uint8_t { private_space = 0, global_space = 1, local_space = 3, generic_space = 4 };

/// The positions of an entry's parameters. It has them all until `rebuild`, which leaves out those that are not used.
enum parameter : std::uint8_t {
  arguments_parameter = image::spirv_word_count,
  first_size_parameter,
  local_parameter = first_size_parameter + 3,
  local_bytes_parameter,
  reports_parameter,
  reports_limit_parameter,
  parameter_count
};

/// Afterwards only the kernel can fail or use a constant that holds pointers, and other functions take and return only
/// numbers of the usual widths and pointers.
void inline_calls(llvm::Function& kernel);
/// Turns printf, failed assertions and traps into calls of the library in src/builtins/spirv, and links that in.
void lower_reports(llvm::Function& kernel, const options& settings);
/// Constants that hold pointers become private variables of the kernel.
void copy_pointer_constants(llvm::Function& kernel);
/// Tells LLVM how large local ids can be.
void bound_local_ids(llvm::Function& kernel);
/// Under `spirv_switch::usual`, an nd_range's offset is 0. Returns the flag that says so, if the kernel reads one.
std::uint64_t assume_no_offset(const kernel& source);
/// Replaces the kernel with an entry that has every `parameter`, and its built-ins with OpenCL's.
/// Returns the flags that concern sub-groups.
std::uint64_t make_entry(kernel& source);
/// Atomic instructions and fences become calls of SPIR-V's, on integers of 32 or 64 bits.
void lower_atomics(llvm::Module& module);
/// Copies and fills of memory become loads and stores.
void expand_copies(llvm::Function& function);
/// Only those intrinsics remain that `lower_maths` knows, and no division is wider than 64 bits.
void expand_intrinsics(llvm::Function& function);
/// Maths functions with two results become calls of OpenCL's.
void lower_paired_maths(llvm::Function& function);
/// No value is a vector or an aggregate.
void scalarise(llvm::Function& function);
/// All other maths becomes calls of OpenCL's.
void lower_maths(llvm::Function& function);
/// No operand is a constant expression.
void expand_constant_expressions(llvm::Function& function);
/// Every integer has 1, 8, 16, 32 or 64 bits.
void split_integers(llvm::Function& function);
/// Loads from known places in the arguments take their values from the word parameters.
void read_argument_words(llvm::Function& entry);
/// Answers `is_local` and `is_private`.
void resolve_space_queries(llvm::Function& entry);
/// Under `spirv_switch::usual`, the driver is told that ids fit in an `int`.
void assume_narrow_ids(llvm::Function& entry, unsigned dimensions);
/// Under `spirv_switch::pocl`, the kernel starts with a loop that never runs, and that changes how PoCL compiles it.
void add_decoy_loop(llvm::Function& entry);

struct rebuilt_kernel {
  std::unique_ptr<llvm::Module> module;
  std::uint64_t flags = 0; ///< Those that tell the parameters.
  std::uint64_t static_local_bytes = 0;
  unsigned level = 12;
};

/// Writes the kernel anew for the SPIR-V back end, from a short list of shapes, with address spaces.
rebuilt_kernel rebuild(llvm::Function& entry, unsigned dimensions);

// What the steps share.

using builder = llvm::IRBuilder<>;

/// As SPIR-V numbers them.
enum execution_scope : std::uint8_t { work_group_scope = 2, sub_group_scope = 3 };

enum class effect : std::uint8_t { none, memory, convergent };

/// Calls a function that the back end knows by this name. `rebuild` mangles it; a pointer operand points to `pointee`.
llvm::CallInst* call_builtin(builder& out, const llvm::Twine& name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> operands, effect kind = effect::none,
                             llvm::Type* pointee = nullptr);
/// The name that `call_builtin` was given, or empty for any other function.
llvm::StringRef builtin_name(const llvm::Function& function);
/// Declares a function of `call_builtin`'s as the back end wants it, for operands of these types.
llvm::Function* declare_mangled(llvm::Module& module, const llvm::Function& builtin, llvm::FunctionType* type);
/// One axis of a built-in variable, named as in "WorkgroupId".
llvm::Value* read_variable(builder& out, const char* name, unsigned axis);
/// Orders all local and global memory.
llvm::Value* call_barrier(builder& out, execution_scope scope);
/// The value of one of the module's specialization constants, which is 0 or 1.
llvm::Value* read_switch(builder& out, image::spirv_switch which);
/// Ends an entry's first block after the variables and switches, which must be there. Returns the rest.
llvm::BasicBlock* split_off_body(llvm::BasicBlock& start);

/// The metadata of an `unreachable` that tells the driver a fact. Any other becomes a return.
inline constexpr const char* kept_unreachable = "falx.fact";

bool is_plain(const llvm::Type* type);
bool holds_pointers(const llvm::GlobalVariable& variable);
bool is_failure(const llvm::Function& function);
std::string text_of(const llvm::Type& type);

} // namespace falx::lowering::spirv
