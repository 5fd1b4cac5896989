#pragma once

// How the HIP back end launches a kernel in an AMD code object. Built programs depend on all of it.
//
// A module is a linked ELF code object for `hipModuleLoadData`, and holds many kernels. A code's `symbol` is the name
// for `hipModuleGetFunction`, and its `isa_version` is the code object's version. A kernel has two parameters, both
// passed by value: the kernel's arguments, bindings included, and an `amdgcn_launch`. It reads no hidden argument,
// makes no host call and imports no symbol, so it needs nothing that differs between versions of ROCm.
//
// A launch's local memory is HIP's dynamic shared memory. It follows the code's `static_local_bytes`, which the code
// object already declares.

#include "image/printf_ring.hpp"

#include <cstdint>

namespace falx::image {

/// The code object version of code for one processor. ROCm 5, 6 and 7 all load it.
inline constexpr std::uint32_t amdgcn_plain_version = 4;
/// The code object version of code for a generic family. It needs ROCm 6.4.
inline constexpr std::uint32_t amdgcn_generic_version = 6;

/// The newest code object version that Falx uses and that a HIP runtime of this version loads.
constexpr std::uint32_t amdgcn_version_for(std::uint32_t hip_major, std::uint32_t hip_minor) {
  return hip_major > 6 || (hip_major == 6 && hip_minor >= 4) ? amdgcn_generic_version : amdgcn_plain_version;
}

/// The sub-group sizes of processors whose wavefronts have 64 lanes, and of those that have 32. The default
/// comes first, because programs take the first of `info::device::sub_group_sizes` for it. A sub-group that is narrower
/// than a wavefront is an aligned run of its lanes.
inline constexpr std::uint32_t amdgcn_wide_sub_group_sizes[] = {64, 32, 16, 8};
inline constexpr std::uint32_t amdgcn_narrow_sub_group_sizes[] = {32, 16, 8};

inline constexpr std::uint32_t amdgcn_max_group_size = 1024;
/// The most work-groups that an nd_range kernel may have along each axis.
inline constexpr std::uint32_t amdgcn_max_group_count = 0x7fffffff;
/// A range kernel takes blocks of any shape with at most this many threads. A single task takes one thread.
inline constexpr std::uint32_t amdgcn_max_range_block_size = 256;
inline constexpr std::uint32_t amdgcn_local_memory_alignment = 128;
inline constexpr std::uint32_t amdgcn_max_argument_bytes = 32768;

/// One launch. HIP has room for only 2^32 - 1 threads along an axis, and 65535 blocks along y and z, so one command may
/// take several launches, each told where it starts. The arrays are by axis.
struct amdgcn_launch {
  std::uint64_t size[3];       ///< Of the command: work-groups for an nd_range kernel, work-items for a range kernel.
  std::uint64_t first[3];      ///< Where this launch starts, in the same units.
  std::uint32_t block_size[3]; ///< As given to HIP.
  /// The value that the ring's `written` must not pass, and the address of a `printf_ring` in device memory. They
  /// matter only if the code has `amdgcn_prints`.
  std::uint32_t printf_limit;
  std::uint64_t printf_ring;
};

// The bits of a `code`'s `flags`.

/// It may print, or fail an assertion. A work-item that fails writes a record and ends. It never traps, because ROCm
/// would end the process.
inline constexpr std::uint64_t amdgcn_prints = 1;

} // namespace falx::image
