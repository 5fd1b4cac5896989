#pragma once

#include "lowering/target.hpp"

namespace falx::lowering::spirv {

/// Replaces the kernel by an entry that has every `parameter`, and updates `source.function`. Work-item built-ins
/// become SPIR-V's, apart from `is_local` and `is_private`. A range kernel gets a test of its bounds, since its launch
/// is rounded up to whole groups.
///
/// Returns the flags that tell the runtime how the kernel uses sub-groups.
std::uint64_t make_entry(kernel& source);

} // namespace falx::lowering::spirv
