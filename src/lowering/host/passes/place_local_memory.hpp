#pragma once

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

/// Replaces the function's variables in local memory by offsets from `base`, and puts the launch's dynamic local memory
/// after them. Returns the offset of the latter. This is a part of `make_body`.
///
/// It assumes that `confine_local_memory` has run, and that `base` is aligned to `image::host_memory_alignment`.
std::uint64_t place_local_memory(Function& function, Value& base);

} // namespace falx::lowering::host
