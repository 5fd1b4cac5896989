#pragma once

// Which of a kernel's codes a device runs.

#include "image/table.hpp"
#include "selection/device_description.hpp"

#include <string>

namespace falx::selection {

/// Returns the best of the codes that run on the device, as its target's descriptor judges them, or null if none does.
const image::code* best_code(const image::kernel& kernel, const device_description& device);

/// For a kernel that has no `best_code`: the cause and the flag that would fix the build, as a clause that follows the
/// kernel's name, such as "has no PTX: build with -fsycl-targets=nvptx64-nvidia-cuda".
std::string why_no_code(const image::kernel& kernel, const device_description& device);

} // namespace falx::selection
