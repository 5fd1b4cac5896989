#pragma once

#include "runtime/handler/recording.hpp"

namespace falx::detail {

/// Sets a native kernel as the group's action. Its arguments may be set before or after this, so the launch is checked
/// when the group ends.
void set_native_kernel(recording& commands, kernel_record& kernel, kernel_kind kind, int dimensions,
                       const launch_geometry& geometry);

} // namespace falx::detail
