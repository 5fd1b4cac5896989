#pragma once

// How the host back end calls a kernel's CPU code. Built programs depend on all of it.

#include <cstddef>
#include <cstdint>

namespace falx::image {

/// The `level` of CPU code. A kernel that has any CPU code has `baseline`.
enum class host_level : std::uint32_t {
  baseline = 1, ///< Scalar code for any x86-64 or AArch64 processor
  neon = 2,     ///< Vector code for any AArch64 processor
  avx2 = 3,     ///< x86-64-v3
  avx512 = 4,   ///< x86-64-v4
};

inline constexpr std::uint32_t host_sub_group_sizes[] = {8, 16, 32};
inline constexpr std::size_t host_max_group_size = 8192;
inline constexpr std::size_t host_memory_alignment = 128;
/// `item_memory` has room for the work-group's size rounded up to a multiple of this.
inline constexpr std::size_t host_item_granule = 32;

/// By axis: 0 varies fastest. No size is 0. Only nd_range kernels read more than `global_size`.
struct host_geometry {
  std::uint64_t global_size[3];
  std::uint64_t local_size[3];
  std::uint64_t group_count[3];
  std::uint64_t local_bytes; ///< All of `local_memory`: the code's static bytes and the launch's.
};

/// Runs [first, last), counted linearly: work-groups of an nd_range kernel, else work-items. Any split is correct.
///
/// `local_memory` holds the code's `static_local_bytes` (a multiple of the alignment) and then the launch's bytes.
/// `item_memory` holds its `item_bytes` for each work-item of one group. Both belong to the calling thread, are aligned
/// to `host_memory_alignment`, and carry nothing from call to call. `arguments` is aligned as the kernel asks.
using host_function = void (*)(const void* arguments, const host_geometry* geometry, std::uint64_t first,
                               std::uint64_t last, void* local_memory, void* item_memory);

} // namespace falx::image
