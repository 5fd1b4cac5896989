#pragma once

// Finds ROCm's device libraries, from which kernels for AMD GPUs take their maths.

#include <span>
#include <string>
#include <vector>

namespace falx::driver {

/// The places to search when no flag names one: those that the environment names, and then the usual ones.
std::vector<std::string> rocm_places(const std::string& own_prefix);

/// Returns the folder with ocml.bc that the first such place is or holds, or an empty string.
std::string find_rocm_libraries(std::span<const std::string> places);

} // namespace falx::driver
