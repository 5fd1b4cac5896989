#pragma once

// All the device work for one object file: extracted modules go in, and code for every target comes out.

#include "lowering/target.hpp"

#include <string>
#include <vector>

namespace falx::lowering {

/// The device code of one parse of a file. Every module of a file gives a kernel the same slot.
struct source_module {
  std::string bitcode; ///< An extracted module; see lowering/marks.hpp.
  targets::planned_parse parse;
};

/// An attribute of a variable in CPU code: its name in the neutral module. Each batch of kernels has a copy, and the
/// copies must become one again, because a kernel may pass the variable's address to another.
inline constexpr const char* original_name_mark = "falx.original-name";

struct host_code {
  std::string bitcode;
  std::vector<std::string> functions; ///< The entries that the module defines.
};

struct compiled_unit {
  std::vector<image::kernel> kernels;
  std::vector<std::string> modules;
  /// The CPU functions, in the order of their indices.
  std::vector<host_code> host;
  std::uint32_t host_function_count = 0;
  /// The SYCL_EXTERNAL functions that must come from other files.
  std::vector<std::string> imports;
  /// If one of them is an error, nothing above may be used.
  diagnostic_list diagnostics;
};

/// Builds each module for the variants that its parse serves. It works in LLVM contexts of its own, on several threads,
/// whose number does not affect the result. No target runs after an error.
compiled_unit compile_unit(llvm::ArrayRef<source_module> sources, const options& settings);

} // namespace falx::lowering
