#pragma once

#include "lowering/target.hpp"

namespace falx::lowering::spirv {

/// Makes each load of an nd_range's offset give zero if `spirv_switch::usual` is set, so that the driver can fold it.
/// Only loads that are marked as launch constants change.
///
/// If any did, it returns the flag that tells the runtime to set that switch only for launches whose offset is zero.
std::uint64_t assume_no_offset(const kernel& source);

} // namespace falx::lowering::spirv
