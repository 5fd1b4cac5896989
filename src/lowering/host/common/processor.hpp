#pragma once

// Describes the processors that the CPU lowering builds for. All that is particular to an instruction set is in this
// description, and x86.cpp and aarch64.cpp each fill it in.

#include "image/host_abi.hpp"
#include "lowering/host/common/builder.hpp"

#include <span>

namespace falx::lowering::host {

struct processor {
  image::host_level level;
  const char* name; ///< Appears in remarks and symbols.
  const char* llvm_name;
  const char* llvm_features;
  bool has_fma = false;
  unsigned register_bits = 0; ///< The width of its vectors, or 0 if kernels stay scalar.
  unsigned lanes = 0;         ///< The work-items of a usual gang.
  /// Masked loads, masked stores and gathers are single instructions, for elements of 4 bytes or more.
  bool word_masking = false;
  /// So are scatters, and masked accesses of any element size.
  bool full_masking = false;
  /// Gives each lane the 32-bit element of `source` that its index selects. The indices must be in range.
  Value* (*permute_words)(builder& b, const processor& target, Value* source, Value* indices) = nullptr;
};

// Each list starts with the baseline, and goes on to ever more capable processors.
std::span<const processor> x86_processors();
std::span<const processor> aarch64_processors();

/// The list for the module's triple.
std::span<const processor> processors_for(const llvm::Module& module);

inline const processor& baseline_for(const llvm::Module& module) { return processors_for(module).front(); }

/// Makes the code generator and the cost model compile this function for the processor.
void compile_for(Function& function, const processor& target);

/// Whether elements of this size can be loaded and stored under a mask.
inline bool has_masked_access(const processor& target, std::int64_t element_bytes) {
  return target.full_masking || (target.word_masking && element_bytes >= 4);
}

} // namespace falx::lowering::host
