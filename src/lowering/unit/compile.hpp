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

struct compiled_unit {
  std::vector<image::kernel> kernels;
  std::vector<std::string> modules;
  /// A module of the CPU functions, which `host_functions` names in the order of their indices. Empty if there are
  /// none.
  std::string host_bitcode;
  std::vector<std::string> host_functions;
  /// The SYCL_EXTERNAL functions that must come from other files.
  std::vector<std::string> imports;
  /// If one of them is an error, nothing above may be used.
  diagnostic_list diagnostics;
};

/// Builds each module for the variants that its parse serves. It works in LLVM contexts of its own, with a thread for
/// each target. No target runs after an error.
compiled_unit compile_unit(llvm::ArrayRef<source_module> sources, const options& settings);

} // namespace falx::lowering
