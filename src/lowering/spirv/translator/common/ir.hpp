#pragma once

// Types, constants and small helpers that all of the SPIR-V passes use.

#include "image/spirv_abi.hpp"
#include "lowering/editing.hpp"
#include "lowering/target.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <stdexcept>

namespace falx::lowering::spirv {

using builder = llvm::IRBuilder<>;

/// Thrown if a kernel cannot be translated. The kernel is then left out of the target, with this reason in a warning.
struct refusal : std::runtime_error {
  explicit refusal(const llvm::Twine& reason) : std::runtime_error(reason.str()) {}
};

/// SPIR-V's storage classes, as LLVM numbers them.
enum address_space : std::uint8_t { private_space = 0, global_space = 1, local_space = 3, generic_space = 4 };

/// The positions of an entry's parameters (see image/spirv_abi.hpp). An entry has them all until `rebuild`, which
/// leaves out those that are not used.
enum parameter : std::uint8_t {
  arguments_parameter = image::spirv_word_count,
  first_size_parameter,
  local_parameter = first_size_parameter + 3,
  local_bytes_parameter,
  printf_buffer_parameter,
  printf_limit_parameter,
  parameter_count
};

/// Metadata on an `unreachable` that states an assumption for the driver. `rebuild` turns any other into a return.
inline constexpr const char* kept_unreachable = "falx.fact";

/// Whether this is void, a pointer, or a number of a width that SPIR-V has.
bool is_legal_scalar(const llvm::Type* type);
/// Whether the variable's initialiser holds an address.
bool holds_pointers(const llvm::GlobalVariable& variable);
std::string text_of(const llvm::Type& type);

} // namespace falx::lowering::spirv
