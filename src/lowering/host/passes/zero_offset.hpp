#pragma once

#include "image/table.hpp"
#include "lowering/host/common/launch_assumptions.hpp"

namespace falx::lowering::host {

/// Replaces an nd_range's offset by zero. The offset is deprecated and nearly always zero, and without it the
/// vectoriser knows how ids are aligned.
///
/// The pass only guesses which arguments hold the offset. It lists those that it replaced in `assumed`, so that the
/// entry falls back to another version unless they are zero. Calls must have been inlined.
void assume_no_offset(Function& body, const image::kernel& description, launch_assumptions& assumed);

} // namespace falx::lowering::host
