#pragma once

// Translates falx++'s arguments into Clang's. This is a pure function, so tests need not run a compiler.

#include "driver/targets.hpp"

#include <span>
#include <string>
#include <vector>

namespace falx::driver {

struct surroundings {
  std::string library_directory;  ///< Holds libfalx.
  std::string resource_directory; ///< Holds the plugin and the headers.
  std::string default_targets;    ///< The value of FALX_TARGETS.
  /// falx++ was started under a C compiler's name, so a file that ends in ".c" is C.
  bool is_c_compiler = false;
  std::string onemath{};                  ///< The folder that oneMath is installed in, if it is.
  std::vector<std::string> rocm_places{}; ///< Where to look for ROCm's device libraries, unless a flag says.
  std::string clang{};                    ///< The program that falx++ runs.
};

struct plan {
  std::vector<std::string> arguments; ///< For Clang.
  /// The flags that link libfalx. They are separate so that the second link can put the finished kernels before them.
  std::vector<std::string> libraries;
  /// The program or shared library that the command links; empty if it links neither.
  std::string linked_file;
  std::vector<std::string> warnings;
  bool reads_standard_input = false;
  bool wants_help = false;
  bool wants_version = false;
};

/// The caller must have expanded response files. Throws usage_error.
plan make_plan(std::span<const std::string> arguments, const surroundings& where);

} // namespace falx::driver
