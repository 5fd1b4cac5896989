#pragma once

#include "runtime/common/counted.hpp"

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace falx::detail {

/// Bytes that a command owns: a kernel's arguments or a fill's pattern. Small blocks are stored inline and larger ones
/// in a recycled buffer, so that a launch does not allocate.
class byte_block {
public:
  /// Makes `size` bytes: a copy of `prefix`, and then zeros.
  byte_block(std::span<const std::byte> prefix, std::size_t size) : m_size(size) {
    std::byte* const first = size > m_inline.size() ? take_overflow() : m_inline.data();
    if (!prefix.empty()) std::memcpy(first, prefix.data(), prefix.size());
    if (size > prefix.size()) std::memset(first + prefix.size(), 0, size - prefix.size());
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

  [[gnu::noinline]] std::byte* take_overflow() {
    m_overflow = counted<overflow>::make();
    m_overflow->bytes.resize(m_size);
    return m_overflow->bytes.data();
  }

  alignas(std::max_align_t) std::array<std::byte, 192> m_inline;
  std::size_t m_size;
  counted<overflow> m_overflow;
};

} // namespace falx::detail
