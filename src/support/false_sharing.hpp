#pragma once

#include <cstddef>

namespace falx::support {

/// Data that different threads write is aligned to this, so that they do not contend for a cache line. It is two lines
/// of x86, whose processors fetch lines in pairs.
inline constexpr std::size_t false_sharing_bytes = 128;

} // namespace falx::support
