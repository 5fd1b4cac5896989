#pragma once

// Tracks which copies of each part of a buffer are current, and which tasks a new access must follow. It is plain data.
// `Task` is any handle that is null when default-constructed, and a place is a number that stands for a memory.

#include "runtime/common/pruned_list.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <ranges>
#include <vector>

namespace falx::detail {

struct byte_range {
  std::size_t size() const { return end - begin; }
  bool operator==(const byte_range&) const = default;
  /// Returns the overlap, which has size 0 if there is none.
  byte_range shared_with(byte_range other) const {
    const std::size_t first = std::max(begin, other.begin);
    return {first, std::max(first, std::min(end, other.end))};
  }

  std::size_t begin = 0;
  std::size_t end = 0;
};

template <typename Task> class access_map {
public:
  /// A place that holds the part's contents once its producer, if it has one, has finished.
  struct copy {
    unsigned place;
    Task producer;
    bool operator==(const copy&) const = default;
  };

  /// Bytes that have the same history.
  struct part {
    const copy* copy_at(unsigned place) const {
      const auto found = std::ranges::find(copies, place, &copy::place);
      return found != copies.end() ? &*found : nullptr;
    }

    byte_range range;
    /// Empty while the contents are undefined.
    std::vector<copy> copies;
    /// The tasks that have read it since the last write.
    pruned_list<Task> readers;
  };

  explicit access_map(std::size_t bytes) { m_parts[bytes].range = {0, bytes}; }

  std::size_t part_count() const { return m_parts.size(); }

  /// Returns the parts that make up the range, after splitting them to fit it. They are valid until the next call.
  auto parts_of(byte_range range) { return std::views::values(cut_out(range)); }

  /// Calls `follow` with each task that an access at `place` must come after.
  template <typename Follow> void conflicts(byte_range range, unsigned place, bool writes, Follow follow) {
    for (const part& each : parts_of(range)) {
      for (const copy& held : each.copies)
        if (held.producer && (writes || held.place == place)) follow(held.producer);
      if (writes) std::ranges::for_each(each.readers.items, follow);
    }
  }

  /// Records a write, after which `place` has the only current copy.
  void add_writer(byte_range range, unsigned place, const Task& writer) {
    const auto [first, end] = cut_out(range);
    if (first == end) return;
    part& merged = m_parts.erase(first, std::prev(end))->second;
    merged.range = range;
    merged.copies.assign(1, {place, writer});
    merged.readers.clear();
  }

  /// Merges neighbouring parts of the range whose histories have become the same.
  void merge_equal(byte_range range) {
    auto [at, end] = cut_out(range);
    while (at != end && std::next(at) != end) {
      const part& left = at->second;
      part& right = std::next(at)->second;
      const bool equal = left.copies == right.copies && left.readers.items == right.readers.items;
      if (equal) right.range.begin = left.range.begin;
      at = equal ? m_parts.erase(at) : std::next(at);
    }
  }

private:
  /// The key is the offset at which the part ends.
  using part_map = std::map<std::size_t, part>;

  std::ranges::subrange<typename part_map::iterator> cut_out(byte_range range) {
    if (range.size() == 0) return {m_parts.end(), m_parts.end()};
    // Most buffers have one part, and are accessed whole.
    if (m_parts.size() == 1 && m_parts.begin()->second.range == range) return {m_parts.begin(), m_parts.end()};
    // The end is split first, since a split leaves the old node with the later piece.
    const auto end = split_at(range.end);
    return {split_at(range.begin), end};
  }

  /// Splits the part that contains the offset, and returns the part that then begins there.
  typename part_map::iterator split_at(std::size_t offset) {
    const auto found = m_parts.upper_bound(offset);
    if (found != m_parts.end() && found->second.range.begin < offset) {
      m_parts.emplace_hint(found, offset, found->second)->second.range.end = offset;
      found->second.range.begin = offset;
    }
    return found;
  }

  part_map m_parts;
};

} // namespace falx::detail
