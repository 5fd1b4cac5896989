#pragma once

// What passes between `lower_spirv` and falx-spirv, the program that it runs:
//
//   falx-spirv FIRST OUTCOMES [OPTION...] < neutral module
//
// It writes an outcome to the file OUTCOMES for each kernel from position FIRST on, as soon as that kernel is done. If
// it crashes, the number of outcomes therefore shows which kernel caused it. It shares the caller's standard output,
// for `options::show`.

#include <cstdint>

namespace falx::lowering::spirv {

inline constexpr const char* entry_point = "falx_kernel";

/// The header of a record. It is followed by `bytes` bytes: the module, or the reason why there is none.
struct outcome {
  std::uint64_t level = 0; ///< The version of SPIR-V, or 0 if there is no module.
  std::uint64_t flags = 0;
  std::uint64_t static_local_bytes = 0;
  std::uint64_t bytes = 0;
};

} // namespace falx::lowering::spirv
