#pragma once

// Finds the files of NVIDIA's toolkit, which no package of Falx holds.

#include "lowering/options.hpp"

#include <optional>
#include <string>

namespace falx::lowering::ptx {

/// Looks for ptxas in the toolkit that CUDA_HOME or CUDA_PATH names, then on PATH, and then where the toolkit installs
/// itself.
std::optional<std::string> find_assembler();

/// Returns the library that Falx was built with, if the installation links to it. Otherwise it looks for NVIDIA's
/// libdevice, and then for LLVM's libclc. If there is neither, it stops the compiler with a message.
std::string find_maths_library(const options& settings);

} // namespace falx::lowering::ptx
