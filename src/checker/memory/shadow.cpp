#include "checker/memory/shadow.hpp"

#include "checker/base/budget.hpp"
#include "support/pages.hpp"

#include <sys/mman.h>

namespace falx::checking {
namespace {

constexpr std::size_t region_bytes = std::size_t{1} << region_bits;

/// Unused arrays of cells, by their number of splits. Each is linked through its first cell.
constinit std::array<record*, page_bits + 1> spare_cells{};
/// What is left of the block that new arrays are cut from.
constinit std::span<record> unused_cells;

record* take_cells(unsigned splits) {
  const std::size_t count = std::size_t{1} << splits;
  if (record* spare = spare_cells[splits]) return std::exchange(spare_cells[splits], std::bit_cast<record*>(*spare));
  if (unused_cells.size() < count) {
    constexpr std::size_t block_bytes = 16 << 20;
    const bool is_first = unused_cells.data() == nullptr;
    unused_cells = {static_cast<record*>(reserve(block_bytes)), block_bytes / sizeof(record)};
    // Huge pages save a large program most of its page faults, and would waste a small one's memory.
    if (!is_first) madvise(unused_cells.data(), block_bytes, MADV_HUGEPAGE);
  }
  charge(count * sizeof(record));
  return std::exchange(unused_cells, unused_cells.subspan(count)).data();
}

void give_back_cells(record* cells, unsigned splits) {
  if (cells != nullptr) *cells = std::bit_cast<record>(std::exchange(spare_cells[splits], cells));
}

/// Calls `visit(address, bytes)` for each part of a range that lies in one page.
template <typename Visit> void for_each_page(std::uintptr_t address, std::size_t bytes, Visit visit) {
  for (std::size_t part = 0; bytes != 0; address += part, bytes -= part) {
    part = std::min(bytes, page_bytes - address % page_bytes);
    visit(address, part);
  }
}

void erase(track& records, std::size_t offset, std::size_t bytes) {
  if (records.is_empty() || bytes == page_bytes) return records.reset(0);
  records.fit(offset, bytes);
  std::fill(records.cells() + records.index_of(offset), records.cells() + records.index_of(offset + bytes), 0);
}

void forget_in_page(std::uintptr_t address, std::size_t bytes) {
  page* const found = find_page(address);
  if (found == nullptr || found->is_empty()) return;
  const std::size_t offset = address % page_bytes;
  erase(found->writes, offset, bytes);
  erase(found->reads, offset, bytes);
  if (bytes == page_bytes) found->has_releases = false;
  if (found->atomics == nullptr) return;
  erase(found->atomics->writes, offset, bytes);
  erase(found->atomics->reads, offset, bytes);
  if (bytes == page_bytes) delete std::exchange(found->atomics, nullptr);
}

/// Addresses of the arena are never used again, so their empty pages would pile up.
void return_pages_to_system(std::uintptr_t address, std::size_t bytes) {
  const std::size_t span = support::system_page_bytes() / sizeof(page) * page_bytes;
  const std::uintptr_t end = __builtin_align_down(address + bytes, span);
  for (std::uintptr_t next = 0, first = __builtin_align_up(address, span); first < end; first = next) {
    next = std::min(end, __builtin_align_up(first + 1, region_bytes));
    if (page* const found = find_page(first)) madvise(found, (next - first) / page_bytes * sizeof(page), MADV_DONTNEED);
  }
}

/// Compares a part of an access, which lies in one page, with a track. Returns whether that had any record there.
bool compare(track& others, const live_access& now, std::uintptr_t address, std::size_t bytes) {
  const std::size_t offset = address % page_bytes;
  const record* const cells = others.cells();
  const std::size_t last = others.index_of(offset + bytes - 1);
  record any = 0;
  std::size_t i = others.index_of(offset);
  do {
    any |= cells[i];
    if (cells[i] != 0 && !plainly_follows(now.who, cells[i])) [[unlikely]]
      examine(now, cells[i], address - offset + std::max(offset, others.offset_of(i)));
  } while (++i <= last);
  return any != 0;
}

/// Records a part of an access. If `IsExclusive`, it has been compared with the records that it replaces.
template <bool IsExclusive> void store(track& own, const live_access& now, std::size_t offset, std::size_t bytes) {
  const record mine = now.as_record();
  if (IsExclusive && bytes == page_bytes) return own.reset(mine);
  own.fit(offset, bytes);
  record* const cells = own.cells();
  const std::size_t end = own.index_of(offset + bytes);
  std::size_t i = own.index_of(offset);
  do {
    if (IsExclusive || cells[i] == 0 || plainly_follows(now.who, cells[i]))
      cells[i] = mine;
    else
      cells[i] = with_sharer(now, cells[i]);
  } while (++i < end);
}

bool check_in_page(const live_access& now, std::uintptr_t address, std::size_t bytes, bool is_recorded) {
  const operation what = contexts[now.context].what;
  const bool writes = what != operation::read && what != operation::atomic_read;
  page& found = page_at(address);
  bool has_value = compare(found.writes, now, address, bytes);
  if (writes) compare(found.reads, now, address, bytes);
  if (found.atomics != nullptr) has_value |= compare(found.atomics->writes, now, address, bytes);
  if (found.atomics != nullptr && writes) compare(found.atomics->reads, now, address, bytes);
  if (!is_recorded) return has_value;

  const std::size_t offset = address % page_bytes;
  if (what == operation::write) {
    store<true>(found.writes, now, offset, bytes);
  } else if (what == operation::read) {
    store<false>(found.reads, now, offset, bytes);
  } else {
    if (found.atomics == nullptr) found.atomics = new page::atomic_tracks{};
    store<false>(writes ? found.atomics->writes : found.atomics->reads, now, offset, bytes);
  }
  return has_value;
}

} // namespace

void track::split(unsigned splits) {
  record* const finer = take_cells(splits);
  const record* const coarser = cells();
  const std::size_t parts = std::size_t{1} << (splits - m_splits);
  for (std::size_t i = 0; i != std::size_t{1} << m_splits; ++i) std::fill_n(finer + i * parts, parts, coarser[i]);
  give_back_cells(std::exchange(m_cells, finer), std::exchange(m_splits, splits));
  m_cell_bytes = page_bytes >> splits;
}

void track::reset(record whole) {
  give_back_cells(std::exchange(m_cells, nullptr), std::exchange(m_splits, 0));
  m_whole = whole;
  m_cell_bytes = 0;
}

page& add_page(std::uintptr_t address) {
  static_assert(std::has_single_bit(sizeof(page)));
  regions[(address >> region_bits) % regions.size()] =
      static_cast<page*>(reserve(region_bytes / page_bytes * sizeof(page)));
  return *find_page(address);
}

bool has_records(std::uintptr_t address, std::size_t bytes) {
  for (std::uintptr_t each = __builtin_align_down(address, page_bytes); each < address + bytes; each += page_bytes)
    if (const page* found = find_page(each); found != nullptr && !found->is_empty()) return true;
  return false;
}

bool is_written(std::uintptr_t address, std::size_t bytes) {
  bool is_found = false;
  for_each_page(address, bytes, [&](std::uintptr_t first, std::size_t part) {
    const auto has_any = [&, offset = first % page_bytes](track& writes) {
      return std::any_of(writes.cells() + writes.index_of(offset),
                         writes.cells() + writes.index_of(offset + part - 1) + 1, std::identity());
    };
    page* const found = find_page(first);
    is_found |=
        found != nullptr && (has_any(found->writes) || (found->atomics != nullptr && has_any(found->atomics->writes)));
  });
  return is_found;
}

void forget_records(std::uintptr_t address, std::size_t bytes) {
  for_each_page(address, bytes, forget_in_page);
  if (constexpr std::size_t worth_a_call = 512 << 10; bytes >= worth_a_call) return_pages_to_system(address, bytes);
}

bool check_access(const live_access& now, bool is_recorded) {
  bool has_value = false;
  for_each_page(now.address, now.bytes, [&](std::uintptr_t address, std::size_t bytes) {
    has_value |= check_in_page(now, address, bytes, is_recorded);
  });
  return has_value;
}

} // namespace falx::checking
