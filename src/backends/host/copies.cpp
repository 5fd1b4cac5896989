#include "backends/host/copies.hpp"

#include "backends/host/architecture.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <cstring>

namespace falx::backends::host {
namespace {

/// Threads share out a command in blocks of this size, which is well within a first-level cache.
constexpr std::uint32_t block_bytes = 4096;
/// A command of at least this size uses non-temporal stores, since it would only evict its own data from the caches.
constexpr std::uint64_t streaming_bytes = 24 << 20;

constinit cost_estimate copy_cost;
constinit cost_estimate fill_cost;

bool is_streamed(std::uint64_t bytes) {
  return bytes >= streaming_bytes && enabled(support::optimisation::streaming_stores);
}

/// Copies with non-temporal stores. memcpy uses those only in one large call, and each thread's calls are small.
void copy_non_temporal(std::byte* to, const std::byte* from, std::size_t bytes) {
  using line = char __attribute__((vector_size(cache_line)));
  const std::size_t head = std::min<std::size_t>(bytes, __builtin_align_up(to, cache_line) - to);
  std::memcpy(to, from, head);
  std::size_t done = head;
  for (; bytes - done >= cache_line; done += cache_line) {
    line value;
    std::memcpy(&value, from + done, cache_line);
    __builtin_nontemporal_store(value, reinterpret_cast<line*>(to + done));
  }
  std::memcpy(to + done, from + done, bytes - done);
}

void move_bytes(std::byte* to, const std::byte* from, std::size_t bytes, bool streaming) {
  if (streaming)
    copy_non_temporal(to, from, bytes);
  else
    std::memcpy(to, from, bytes);
}

} // namespace

copy_command::copy_command(const transfer& box) : box_(box) {
  units = box.extent[0] * box.extent[1] * box.extent[2];
  granule = block_bytes;
  cost = &copy_cost;
}

void copy_command::run(std::uint64_t first, std::uint64_t last, std::byte* /*scratch*/) const noexcept {
  const auto [width, height, depth] = box_.extent;
  const bool streaming = is_streamed(2 * units) && width >= block_bytes;
  for (std::uint64_t row = first / width, column = first % width; first < last; ++row, column = 0) {
    const auto offset = [&](const auto& pitch) { return row / height * pitch[1] + row % height * pitch[0] + column; };
    const std::uint64_t bytes = std::min(width - column, last - first);
    move_bytes(static_cast<std::byte*>(box_.destination) + offset(box_.destination_pitch),
               static_cast<const std::byte*>(box_.source) + offset(box_.source_pitch), bytes, streaming);
    first += bytes;
  }
  if (streaming) order_streaming_stores();
}

fill_command::fill_command(void* destination, std::span<const std::byte> pattern, std::uint64_t count)
    : destination_(static_cast<std::byte*>(destination)), pattern_bytes_(pattern.size()),
      one_value_(enabled(support::optimisation::short_patterns) &&
                 std::ranges::all_of(pattern, [&](std::byte value) { return value == pattern.front(); })) {
  units = count;
  granule = pattern_bytes_ < cache_line ? block_bytes : cache_line;
  items_per_unit = static_cast<float>(pattern_bytes_);
  cost = &fill_cost;
}

void fill_command::run(std::uint64_t first, std::uint64_t last, std::byte* /*scratch*/) const noexcept {
  std::byte* const start = destination_ + first * pattern_bytes_;
  const std::size_t bytes = (last - first) * pattern_bytes_;
  const bool streaming = is_streamed(units * pattern_bytes_);
  if (one_value_ && !streaming) {
    std::memset(start, static_cast<int>(*payload), bytes);
    return;
  }
  // Double the pattern into a block that stays in the first-level cache, then copy that along.
  std::memcpy(start, payload, pattern_bytes_);
  std::size_t block = pattern_bytes_;
  for (; block < block_bytes && 2 * block <= bytes; block *= 2) std::memcpy(start + block, start, block);
  for (std::size_t done = block; done < bytes; done += block)
    move_bytes(start + done, start, std::min(block, bytes - done), streaming);
  if (streaming) order_streaming_stores();
}

} // namespace falx::backends::host
