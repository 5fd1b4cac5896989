#pragma once

// The sizes of the system's pages. They are fixed on x86-64, but on AArch64 the kernel's build chooses them, so one
// program meets pages of 4, 16 and 64 KiB.

#include <unistd.h>

#include <cstddef>

namespace falx::support {

inline std::size_t system_page_bytes() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

/// Whether a transparent huge page has 2 MiB. With larger pages it has 32 or 512 MiB, which is too much to spend on
/// memory that may be mostly unused.
inline bool has_small_huge_pages() { return system_page_bytes() == 4 << 10; }

} // namespace falx::support
