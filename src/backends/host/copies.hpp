#pragma once

#include "backends/backend.hpp"
#include "backends/host/command.hpp"

namespace falx::backends::host {

/// Its units are the box's bytes, row after row.
class copy_command final : public command {
public:
  explicit copy_command(const transfer& box);
  void run(std::uint64_t first, std::uint64_t last, std::byte* scratch) const noexcept override;

private:
  transfer box_;
};

/// Its payload is the pattern, and its units are the copies of that.
class fill_command final : public command {
public:
  fill_command(void* destination, std::span<const std::byte> pattern, std::uint64_t count);
  void run(std::uint64_t first, std::uint64_t last, std::byte* scratch) const noexcept override;

private:
  std::byte* destination_;
  std::size_t pattern_bytes_;
  bool one_value_; ///< Every byte of the pattern is the same.
};

} // namespace falx::backends::host
