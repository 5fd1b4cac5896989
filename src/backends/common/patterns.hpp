#pragma once

// Fills with a pattern of any size, for drivers that know only patterns of 1, 2 and 4 bytes.

#include "backends/common/driver_calls.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace falx::backends {

/// A fill by copies starts with an upload of at most this size, or of one unit.
inline constexpr std::uint64_t seed_bytes = 64 << 10;

/// Returns the first 1, 2, 4, 8 or 16 bytes if the pattern only repeats those, and otherwise the whole pattern.
inline std::span<const std::byte> shortest_unit(std::span<const std::byte> pattern) {
  if (!enabled(support::optimisation::short_patterns)) return pattern;
  for (std::size_t size = 1; size <= 16 && pattern.size() % size == 0; size *= 2)
    if (std::equal(pattern.begin() + size, pattern.end(), pattern.begin())) return pattern.first(size);
  return pattern;
}

template <typename Word> Word word_of(std::span<const std::byte> unit) {
  Word word;
  std::memcpy(&word, unit.data(), sizeof word);
  return word;
}

/// Whether `Calls::set_words` takes such a unit at that address.
inline bool is_word_at(const void* start, std::size_t unit_bytes) {
  return 4 % unit_bytes == 0 && reinterpret_cast<std::uintptr_t>(start) % unit_bytes == 0;
}

/// Writes the unit once, as the arguments of commands, so that the driver reads no memory of ours. Returns its size.
template <driver_calls Calls>
std::uint64_t write_by_value(std::byte* start, std::span<const std::byte> unit, typename Calls::stream stream) {
  for (std::size_t done = 0; done < unit.size();) {
    const std::size_t size = is_word_at(start + done, 4) && unit.size() - done >= 4 ? 4 : 1;
    Calls::set_words(start + done, unit.subspan(done, size), 1, stream);
    done += size;
  }
  return unit.size();
}

/// Sends the first copies of the unit from the host, and returns their size. The driver has read them on return.
template <driver_calls Calls>
std::uint64_t upload_seed(std::byte* start, std::span<const std::byte> unit, std::uint64_t bytes,
                          typename Calls::stream stream) {
  const std::uint64_t units = std::max<std::uint64_t>(seed_bytes / unit.size(), 1);
  std::vector<std::byte> seed(std::min(bytes, units * unit.size()));
  for (auto at = seed.begin(); at != seed.end();) at = std::ranges::copy(unit, at).out;
  Calls::copy(start, seed.data(), seed.size(), stream);
  return seed.size();
}

/// Writes the first units, and then doubles them with device copies. During a capture the first unit must be written by
/// value, because a captured upload would read its source again at each replay.
template <driver_calls Calls>
void fill_by_copies(void* destination, std::span<const std::byte> unit, std::uint64_t bytes,
                    typename Calls::stream stream, bool by_value) {
  auto* const start = static_cast<std::byte*>(destination);
  std::uint64_t done =
      by_value ? write_by_value<Calls>(start, unit, stream) : upload_seed<Calls>(start, unit, bytes, stream);
  for (; done < bytes; done *= 2) Calls::copy(start + done, start, std::min(done, bytes - done), stream);
}

} // namespace falx::backends
