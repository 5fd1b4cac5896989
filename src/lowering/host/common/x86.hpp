#pragma once

// Describes the x86 processors that the CPU lowering builds for, and emits their own intrinsics.

#include "image/host_abi.hpp"
#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

struct processor {
  image::host_level level;
  const char* name; ///< Appears in remarks and symbols.
  const char* llvm_name;
  const char* llvm_features;
  unsigned register_bits; ///< The width of the vectors that gangs use, or 0 if kernels stay scalar.
  /// Masked stores, scatters, and masked accesses of any element size are single instructions.
  bool full_masking;
};

const processor& processor_of(image::host_level level);

/// Makes the code generator and the cost model compile this function for the processor.
void compile_for(Function& function, const processor& target);

/// Whether elements of this size can be loaded and stored under a mask.
inline bool has_masked_access(const processor& target, std::int64_t element_bytes) {
  return target.full_masking || element_bytes >= 4;
}

/// Gives each lane the 32-bit element of `source` that its index selects. The indices must be in range.
Value* permute_words(builder& b, const processor& target, Value* source, Value* indices);

} // namespace falx::lowering::host
