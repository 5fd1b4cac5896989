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

inline constexpr std::uint32_t ptx_sub_group_size = 32;
inline constexpr std::uint32_t ptx_max_group_size = 1024;
/// Of an nd_range kernel, along each axis.
inline constexpr std::uint32_t ptx_max_group_count = 0x7fffffff;
inline constexpr std::uint32_t ptx_max_range_block_size = 256;
inline constexpr std::uint32_t ptx_local_memory_alignment = 128;

/// By axis. An nd_range kernel counts work-groups here, and a range kernel work-items.
struct ptx_geometry {
  std::uint64_t size[3];
  std::uint64_t first[3]; ///< Where this launch starts. Along axis 0 of an nd_range kernel, always 0.
  /// Range kernels: each thread of the first so many blocks along x runs `items_per_thread` work-items, one block's
  /// width apart, all of which exist. The blocks after them run one work-item a thread.
  std::uint64_t wide_blocks;
  /// Range kernels: ones in the low 32 bits where those hold every id and size, and otherwise in all.
  std::uint64_t id_mask;
};

/// Starts a comment that goes on "SOURCE OFFSET BYTES REGISTER": the register has just been read from that place, whose
/// value few launches change. The back end may write the value in, so that the driver compiles for it.
inline constexpr char ptx_steady_mark[] = "// falx-steady ";
/// The two parameters, and the block's three sizes of 4 bytes each.
enum class ptx_source : std::uint8_t { arguments, geometry, block_size };

/// A comment that each thread passes once, before it does anything that another kernel could see or affect, and before
/// it ends. The back end may make it a wait for the kernel ahead, and start this one early. Not every kernel has it.
inline constexpr char ptx_await_mark[] = "// falx-await";
/// A comment at the start of a kernel that has a loop before that wait.
inline constexpr char ptx_prelude_mark[] = "// falx-prelude";

/// A module may go on, after a zero byte, with a second version of its kernel. That starts with this comment, which
/// lists pointers among the arguments by offset: " r8" for one that is only read through, " w16" for any other. The
/// version is right for a launch where each of them is null or has `ptx_apart_alignment`, and none leads into the same
/// allocation as another that is written.
inline constexpr char ptx_apart_mark[] = "// falx-apart";
inline constexpr std::uint32_t ptx_apart_alignment = 16;

/// The room for an entry point's parameters. The larger needs sm_70 and a newer PTX.
inline constexpr std::uint32_t ptx_parameter_bytes = 4096;
inline constexpr std::uint32_t ptx_large_parameter_bytes = 32764;
inline constexpr std::uint32_t ptx_large_parameters_isa_version = 81;

/// What the geometry leaves of that room for the arguments.
constexpr std::uint32_t ptx_argument_room(std::uint32_t parameter_bytes) {
  return (parameter_bytes - sizeof(ptx_geometry)) / alignof(ptx_geometry) * alignof(ptx_geometry);
}

/// The driver's printf knows only the sizes h, l and ll, and has no %F.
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

/// A `code`'s `flags`.
struct ptx_flags {
  std::uint8_t items_per_thread = 1;
  /// The kernel's own local memory is too large to be declared, and comes first in the launch's share.
  bool launch_holds_static_memory = false;

  constexpr std::uint64_t encode() const { return items_per_thread | std::uint64_t{launch_holds_static_memory} << 8; }
  static constexpr ptx_flags decode(std::uint64_t bits) {
    return {static_cast<std::uint8_t>(bits), (bits >> 8 & 1) != 0};
  }
};

} // namespace falx::image
