#pragma once

// How the OpenCL back end calls a kernel's SPIR-V. Built programs depend on all of it.
//
// A module holds one kernel. Its parameters are, in this order, and each only where the code's `flags` say so:
//
//   words      a `ulong` for each 8 bytes of the arguments that `spirv_word_flags` has a bit for
//   arguments  a buffer with all of the arguments
//   sizes      a `ulong` for each dimension: the range of a range kernel, the group's size of an nd_range kernel
//   local      a local pointer, then its size in bytes as a `ulong`
//   printf     the address of a `printf_ring` as a `ulong`, then a `uint` that its `written` must not pass
//
// Pointers travel as numbers, so a driver never judges one that the kernel may not even use.

#include "image/printf_ring.hpp"

#include <cstdint>

namespace falx::image {

inline constexpr unsigned spirv_word_count = 48;
inline constexpr std::uint64_t spirv_word_flags = (std::uint64_t{1} << spirv_word_count) - 1;
inline constexpr std::uint64_t spirv_takes_arguments = std::uint64_t{1} << 48;
inline constexpr std::uint64_t spirv_takes_sizes = std::uint64_t{1} << 49;
inline constexpr std::uint64_t spirv_takes_local = std::uint64_t{1} << 50;
inline constexpr std::uint64_t spirv_takes_printf_buffer = std::uint64_t{1} << 51;
/// The module names no sub-group size: the back end adds one where it must.
inline constexpr std::uint64_t spirv_uses_sub_groups = std::uint64_t{1} << 52;
/// It heeds `spirv_switch::flat`.
inline constexpr std::uint64_t spirv_can_flatten = std::uint64_t{1} << 53;
/// Under `spirv_switch::usual` it takes the last word of its body, for each dimension, to be 0: an nd_range's offset.
inline constexpr std::uint64_t spirv_usually_no_offset = std::uint64_t{1} << 54;

/// Where the body ends among an `image::kernel`'s arguments.
template <typename Kernel> std::uint32_t spirv_body_bytes(const Kernel& kernel) {
  std::uint32_t end = kernel.argument_bytes;
  for (const auto& each : kernel.bindings) end = each.offset < end ? each.offset : end;
  return end;
}

inline constexpr std::uint64_t spirv_largest_group = 1 << 16;
inline constexpr std::uint64_t spirv_usual_size = std::uint64_t{1} << 31;

/// The ids of the specialization constants that a module may have. Each is 0 until the back end makes it 1.
enum class spirv_switch : std::uint8_t {
  /// Drivers differ in how they cut a group of several dimensions into sub-groups. With this, the kernel is launched
  /// with each group laid out along axis 0, and finds its own ids.
  flat,
  /// Use OpAtomicFAddEXT, and not a loop. Without this, the back end may take that instruction out of the module.
  float_atomics,
  /// Work around the faults of PoCL's compiler for CPUs.
  pocl,
  /// No axis of the launch is longer than `spirv_usual_size`, and it has no offset.
  usual,
  /// Use OpGroupIAdd and its like. Without this, the back end may take those instructions out of the module.
  collectives,
};

inline constexpr std::uint64_t spirv_local_alignment = 128;

} // namespace falx::image
