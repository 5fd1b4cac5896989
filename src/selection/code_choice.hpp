#pragma once

// Which of a kernel's codes a device runs.

#include "selection/machine.hpp"

#include <string>

namespace falx::selection {

/// The code of the highest level that the device can take, or null.
const image::code* best_code(const image::kernel& kernel, const device_description& device);

/// For a kernel that has no `best_code`: the cause and the flag that would fix the build, as a clause that follows the
/// kernel's name, such as "has no PTX: build with -fsycl-targets=nvptx64-nvidia-cuda".
std::string why_no_code(const image::kernel& kernel, const device_description& device);

} // namespace falx::selection
