#pragma once

#include "runtime/common/counted.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace falx::detail {

/// Bytes that a command owns: a kernel's arguments or a fill's pattern. Small blocks are stored inline and larger ones
/// in a recycled buffer, so that a launch does not allocate.
class byte_block {
public:
  /// Makes `size` bytes: a copy of `prefix`, and then zeros.
  byte_block(std::span<const std::byte> prefix, std::size_t size) : m_size(size) {
    if (size > m_inline.size()) {
      m_overflow = counted<overflow>::make();
      m_overflow->bytes.resize(size);
    }
    const auto all = bytes();
    std::ranges::fill(std::ranges::copy(prefix, all.begin()).out, all.end(), std::byte{});
  }
  explicit byte_block(std::span<const std::byte> contents) : byte_block(contents, contents.size()) {}
  byte_block(const byte_block& other) : byte_block(other.bytes()) {}
  byte_block(byte_block&&) noexcept = default;
  byte_block& operator=(byte_block&&) noexcept = default;

  std::span<std::byte> bytes() { return {m_overflow ? m_overflow->bytes.data() : m_inline.data(), m_size}; }
  std::span<const std::byte> bytes() const { return const_cast<byte_block*>(this)->bytes(); }

private:
  struct overflow : recycled<overflow> {
    void clear() noexcept {
      // A kernel's arguments are never this large, but a fill's pattern may be.
      if (constexpr std::size_t most_kept = 64 * 1024; bytes.capacity() > most_kept) bytes = std::vector<std::byte>();
    }

    std::vector<std::byte> bytes;
  };

  alignas(std::max_align_t) std::array<std::byte, 192> m_inline;
  std::size_t m_size;
  counted<overflow> m_overflow;
};

} // namespace falx::detail
