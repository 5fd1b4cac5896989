#pragma once

// Which copies of each part of a buffer are current, and which tasks a new access must follow. It decides, and does
// nothing: `Task` is any handle, null when default-constructed, and a place is any number.

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace falx::detail {

struct byte_range {
  std::size_t size() const { return end - begin; }
  bool operator==(const byte_range&) const = default;

  std::size_t begin = 0;
  std::size_t end = 0;
};

template <typename Task> class access_map {
public:
  /// A place that holds the part's contents once its producer, if it has one, has finished.
  struct copy {
    unsigned place;
    Task producer;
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
    /// Since the last write.
    std::vector<Task> readers;
    std::size_t prune_at = 4;
  };

  explicit access_map(std::size_t bytes) : m_parts{{{0, bytes}}} {}

  /// The parts that make up the range, split to fit it. Valid until the next call.
  std::span<part> parts_of(byte_range range) {
    if (range.size() == 0) return {};
    const std::size_t first = split_at(range.begin);
    const std::size_t last = split_at(range.end);
    return std::span(m_parts).subspan(first, last - first);
  }

  /// Calls `follow` with each task that an access at `place` must come after.
  template <typename Follow> void conflicts(byte_range range, unsigned place, bool writes, Follow follow) {
    for (const part& each : parts_of(range)) {
      for (const copy& held : each.copies)
        if (held.producer && (writes || held.place == place)) follow(held.producer);
      if (writes) std::ranges::for_each(each.readers, follow);
    }
  }

  /// `prune` may remove from a list those readers that a later writer need not name.
  template <typename Prune> static void add_reader(part& target, const Task& reader, Prune prune) {
    if (target.readers.size() >= target.prune_at) {
      prune(target.readers);
      target.prune_at = 2 * target.readers.size() + 4;
    }
    target.readers.push_back(reader);
  }

  /// Leaves `place` with the only copy.
  void add_writer(byte_range range, unsigned place, const Task& writer) {
    const std::span<part> parts = parts_of(range);
    if (parts.empty()) return;
    part& merged = parts.front();
    merged.range = range;
    merged.copies.assign(1, {place, writer});
    merged.readers.clear();
    merged.prune_at = 4;
    const auto rest = m_parts.begin() + (&merged - m_parts.data()) + 1;
    m_parts.erase(rest, rest + static_cast<std::ptrdiff_t>(parts.size() - 1));
  }

private:
  /// Returns the index of the part that then begins there.
  std::size_t split_at(std::size_t offset) {
    auto found = std::ranges::upper_bound(m_parts, offset, {}, [](const part& each) { return each.range.end; });
    if (found != m_parts.end() && found->range.begin < offset) {
      part later = *found;
      found->range.end = later.range.begin = offset;
      found = m_parts.insert(found + 1, std::move(later));
    }
    return static_cast<std::size_t>(found - m_parts.begin());
  }

  std::vector<part> m_parts;
};

} // namespace falx::detail
