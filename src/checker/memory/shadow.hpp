#pragma once

// Shadow memory: for each location, the records of the accesses that a later one may race with.
//
// Each page of the program's memory has a track of records for each kind of access. A track's cells are as wide as the
// narrowest access that it has had. So a copy costs one record for a page, and an array of doubles one for an element.

#include "checker/memory/races.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

namespace falx::checking {

inline constexpr unsigned page_bits = 10;
inline constexpr std::size_t page_bytes = std::size_t{1} << page_bits;

/// All zeros is an empty track.
class track {
public:
  bool is_empty() const { return m_cells == nullptr && m_whole == 0; }
  record* cells() { return m_cells != nullptr ? m_cells : &m_whole; }
  std::size_t index_of(std::size_t offset) const { return offset << m_splits >> page_bits; }
  std::size_t offset_of(std::size_t index) const { return index << page_bits >> m_splits; }

  /// Whether the cells are of exactly this size, which is less than a page, and the other track's are no narrower.
  bool has_cells_of(std::size_t bytes, const track& other) const {
    return m_cell_bytes == bytes && other.m_splits <= m_splits;
  }

  /// Makes the cells narrow enough that the range is a whole number of them.
  void fit(std::size_t offset, std::size_t bytes) {
    if (((offset | bytes) << m_splits) % page_bytes != 0) [[unlikely]]
      split(page_bits - std::countr_zero(offset | bytes));
  }
  /// Makes the page one cell again.
  void reset(record whole);

private:
  void split(unsigned splits);

  record* m_cells;
  record m_whole;
  unsigned m_splits;     ///< The page has been halved this many times.
  unsigned m_cell_bytes; ///< It is 0 until the page is split.
};

struct page {
  struct atomic_tracks {
    track writes;
    track reads;
  };

  bool is_empty() const { return writes.is_empty() && reads.is_empty() && atomics == nullptr && !has_releases; }

  track writes;
  track reads;
  atomic_tracks* atomics; ///< Null until it has an atomic access.
  bool has_releases;      ///< See atomics.hpp.
};

/// A region's pages are one array, which is reserved when the first is needed.
inline constexpr unsigned region_bits = 30;
inline constexpr unsigned address_bits = 48;
inline constinit std::array<std::atomic<page*>, std::size_t{1} << (address_bits - region_bits)> regions{};

/// Returns null if nothing near the address has been recorded. It needs no lock and no ordering, since a region
/// is published as the zeros that the system gave.
inline page* find_page(std::uintptr_t address) {
  page* const region = regions[(address >> region_bits) % regions.size()].load(std::memory_order_relaxed);
  return region != nullptr ? &region[address % (std::size_t{1} << region_bits) >> page_bits] : nullptr;
}

page& add_page(std::uintptr_t address);
inline page& page_at(std::uintptr_t address) {
  page* const known = find_page(address);
  return known != nullptr ? *known : add_page(address);
}

/// Whether any page of the range has a record. It needs no lock, since a stale answer concerns a concurrent access.
bool has_records(std::uintptr_t address, std::size_t bytes);
/// Whether a write of any of these bytes is on record.
bool is_written(std::uintptr_t address, std::size_t bytes);
/// Erases the records of a range.
void forget_records(std::uintptr_t address, std::size_t bytes);

/// The cases of `follows` that need no clock.
[[gnu::always_inline]] inline bool plainly_follows(const actor& now, record before) {
  const context& made = context_of(before);
  return made.settled_for == now.agent || (made.agent == now.agent && made.earlier == 0 &&
                                           follows_in_group(now, static_cast<std::uint32_t>(before), made.epoch));
}

/// Checks and records any access, of any size but 0. Returns whether any of its bytes has been written before.
bool check_access(const live_access& now, bool is_recorded = true);

/// The same for most plain accesses of a kernel, which are aligned, cover one cell, and are plainly ordered. It calls
/// nothing. Returns false, with nothing changed, for any other access, and for a read of unwritten bytes if
/// `needs_value`.
template <operation What>
[[gnu::always_inline]] inline bool check_quickly(const live_access& now, const bool& needs_value) {
  page* const found = find_page(now.address);
  if (found == nullptr || found->atomics != nullptr) return false;
  track& own = What == operation::write ? found->writes : found->reads;
  track& other = What == operation::write ? found->reads : found->writes;
  const std::size_t offset = now.address % page_bytes;
  if (!own.has_cells_of(now.bytes, other) || (offset & (now.bytes - 1)) != 0) return false;

  const record opposite = other.cells()[other.index_of(offset)];
  if (opposite == 0 ? What == operation::read && needs_value : !plainly_follows(now.who, opposite)) return false;
  record& cell = own.cells()[own.index_of(offset)];
  // The kernel's earlier read stays; see `with_sharer`.
  if (What == operation::read && cell >> 32 == now.context && now.who.known.empty()) return true;
  if (cell == 0 || plainly_follows(now.who, cell)) return cell = now.as_record(), true;
  return What == operation::read && context_of(cell).agent == now.who.agent && context_of(cell).earlier == 0 &&
         now.who.known.empty();
}

} // namespace falx::checking
