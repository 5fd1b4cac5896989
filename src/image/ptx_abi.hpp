#pragma once

// How the CUDA back end launches a kernel's PTX. Built programs depend on all of it.
//
// An entry point has two parameters: the kernel's arguments, and a `ptx_geometry`. A grid has room for only 65535
// blocks along y and z, so one command may take several launches, each told where it starts.

#include "image/format_conversion.hpp"

#include <cstdint>

namespace falx::image {

inline constexpr std::uint32_t ptx_oldest_level = 70;
inline constexpr std::uint32_t ptx_oldest_isa_version = 77;
/// The newest PTX that this Falx knows of, and so the newest that it declares.
inline constexpr std::uint32_t ptx_newest_isa_version = 90;

/// The size of a warp, which is a sub-group unless the kernel requires a smaller one.
inline constexpr std::uint32_t ptx_sub_group_size = 32;
/// The default comes first, because programs take the first of `info::device::sub_group_sizes` for it.
inline constexpr std::uint32_t ptx_sub_group_sizes[] = {ptx_sub_group_size, 16, 8};
inline constexpr std::uint32_t ptx_max_group_size = 1024;
/// The most work-groups that an nd_range kernel may have along each axis.
inline constexpr std::uint32_t ptx_max_group_count = 0x7fffffff;
inline constexpr std::uint32_t ptx_max_range_block_size = 256;
inline constexpr std::uint32_t ptx_local_memory_alignment = 128;

/// The shape of one launch. The arrays are by axis, and count work-groups for an nd_range kernel and work-items for a
/// range kernel.
struct ptx_geometry {
  std::uint64_t size[3];
  std::uint64_t first[3]; ///< Where this launch starts. Along axis 0 of an nd_range kernel, always 0.
  /// Range kernels: the number of blocks along x in which each thread runs `items_per_thread` work-items, at a stride
  /// of one block's width. All of those work-items exist. The blocks after them run one work-item a thread.
  /// For code whose blocks are coarsened, it is instead the number of blocks along x that the grid stands for.
  std::uint64_t wide_blocks;
  /// Range kernels: a mask for ids and sizes. It is 2^32 - 1 if they all fit in 32 bits, and otherwise all ones.
  std::uint64_t id_mask;
};

/// The room for an entry point's parameters. The larger needs sm_70 and a newer PTX.
inline constexpr std::uint32_t ptx_parameter_bytes = 4096;
inline constexpr std::uint32_t ptx_large_parameter_bytes = 32764;
inline constexpr std::uint32_t ptx_large_parameters_isa_version = 81;

/// How much of that room is left for the arguments, beside the geometry.
constexpr std::uint32_t ptx_argument_room(std::uint32_t parameter_bytes) {
  return (parameter_bytes - sizeof(ptx_geometry)) / alignof(ptx_geometry) * alignof(ptx_geometry);
}

/// Whether the driver's printf can take the format as it is. It knows only the sizes h, l and ll, and has no %F.
constexpr bool ptx_takes_format(const char* format) {
  while (*format != '\0') {
    if (*format++ != '%') continue;
    const format_conversion conversion(format);
    const char size = *conversion.length;
    if (size == 'j' || size == 'z' || size == 't' || (size == 'h' && conversion.length[1] == 'h') ||
        conversion.letter == 'F')
      return false;
    format = conversion.end;
  }
  return true;
}

/// A small structure that a kernel only reads, and only as it starts. A launch may replace the pointer to it by one to
/// a copy. That is never needed, so a libfalx that knows nothing of these runs the kernel rightly.
struct ptx_input_record {
  static constexpr std::uint32_t most_bytes = 4096;

  std::uint16_t offset = 0; ///< Of the pointer, within the arguments.
  std::uint16_t bytes = 0;  ///< 0 if the kernel has none.
};

/// The words of a kernel's arguments, from `first` up to `end`, among which are all the pointers that its atomic
/// operations go through. It is only a hint, which older code lacks.
struct ptx_atomic_pointers {
  static constexpr ptx_atomic_pointers unknown() { return {UINT8_MAX, UINT8_MAX}; }
  constexpr bool are_unknown() const { return first == UINT8_MAX; }

  // They take bits 16 to 31 of a `code`'s `flags`.
  constexpr std::uint64_t encode() const { return std::uint64_t{first} << 16 | std::uint64_t{end} << 24; }
  static constexpr ptx_atomic_pointers decode(std::uint64_t bits) {
    return {static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 24)};
  }

  std::uint8_t first = 0;
  std::uint8_t end = 0; ///< 0 if the kernel has no atomic operation on global memory.
};

/// The rest of a `code`'s `flags`.
struct ptx_flags {
  std::uint8_t items_per_thread = 1;
  /// The kernel's own local memory is too large to be declared, and comes first in the launch's share.
  bool launch_holds_static_memory = false;
  /// The modules have line numbers, which the driver should keep for profilers and debuggers.
  bool has_line_numbers = false;
  /// The modules hold text of the user's, which no compiler has checked and which may need a newer PTX than
  /// `isa_version`.
  bool has_inline_ptx = false;
  /// The modules already state the size of a block, so launch bounds may not.
  bool declares_group_size = false;
  ptx_input_record input_record;
  /// The file has a branch for this target, and in that branch the kernel's body is empty.
  bool is_compiled_out = false;
  /// What is written into the modules' sites changes no bit of any result, so one version may stand in for another.
  bool has_pinned_results = false;

  constexpr std::uint64_t encode() const {
    return items_per_thread | std::uint64_t{launch_holds_static_memory} << 8 | std::uint64_t{has_line_numbers} << 9 |
           std::uint64_t{has_inline_ptx} << 10 | std::uint64_t{declares_group_size} << 11 |
           std::uint64_t{is_compiled_out} << 12 | std::uint64_t{has_pinned_results} << 13 |
           std::uint64_t{input_record.offset} << 32 | std::uint64_t{input_record.bytes} << 48;
  }
  static constexpr ptx_flags decode(std::uint64_t bits) {
    const auto bit = [bits](unsigned position) { return (bits >> position & 1) != 0; };
    const ptx_input_record record{static_cast<std::uint16_t>(bits >> 32), static_cast<std::uint16_t>(bits >> 48)};
    return {static_cast<std::uint8_t>(bits), bit(8), bit(9), bit(10), bit(11), record, bit(12), bit(13)};
  }
};

} // namespace falx::image
