#pragma once

#include <cstddef>

namespace falx::backends::host {

/// Anonymous memory with a guard region at each end. It is mapped when first reserved.
class guarded_pages {
public:
  guarded_pages() = default;
  guarded_pages(const guarded_pages&) = delete;
  guarded_pages& operator=(const guarded_pages&) = delete;
  ~guarded_pages() { unmap(); }

  /// Returns false if there is not enough memory. Growing loses the contents.
  bool reserve(std::size_t bytes) noexcept { return bytes <= bytes_ || grow(bytes); }

  std::byte* begin() const noexcept { return begin_; }
  std::byte* end() const noexcept { return begin_ + bytes_; }

private:
  bool grow(std::size_t bytes) noexcept;
  void unmap() noexcept;

  std::byte* begin_ = nullptr;
  std::size_t bytes_ = 0;
};

} // namespace falx::backends::host
