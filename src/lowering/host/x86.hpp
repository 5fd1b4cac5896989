#pragma once

// All that the CPU lowering knows of x86.

#include "image/host_abi.hpp"
#include "lowering/host/builder.hpp"

namespace falx::lowering::host {

struct processor {
  image::host_level level;
  const char* name; ///< For people.
  const char* llvm_name;
  const char* llvm_features;
  unsigned register_bits; ///< Of the vectors that gangs use; 0 where kernels stay scalar.
  /// Masked stores, scatters, and masked accesses of any element size are single instructions.
  bool full_masking;
};

const processor& processor_of(image::host_level level);

/// Makes the code generator and the cost model compile this function for the processor.
void compile_for(Function& function, const processor& target);

} // namespace falx::lowering::host
