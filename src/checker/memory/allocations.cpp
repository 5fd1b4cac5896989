#include "checker/memory/allocations.hpp"

#include "checker/base/budget.hpp"
#include "support/pages.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace falx::checking {
namespace {

using support::system_page_bytes;

/// An allocation's gap is as large as itself, within these limits.
constexpr std::size_t least_gap = 64 << 10;
constexpr std::size_t most_gap = 256 << 20;
/// Filling more would use memory that the program may never touch.
constexpr std::size_t most_poisoned_bytes = 256 << 20;
constexpr std::array<unsigned char, 8> poison_pattern{0xD9, 0xB7, 0x9B, 0xCD, 0xE3, 0x8D, 0xA7, 0xC3};

[[clang::no_destroy]] std::map<std::uintptr_t, allocation> allocations;
constinit std::uintptr_t next_address = 0;

void reserve_arena() {
  constexpr std::size_t least_bytes = std::size_t{1} << 30;
  std::size_t bytes = std::size_t{1} << 45;
  void* memory = nullptr;
  while (bytes > least_bytes && (memory = try_to_reserve(bytes)) == nullptr) bytes /= 2;
  if (memory == nullptr) memory = reserve(bytes);
  madvise(memory, bytes, MADV_DONTDUMP);
  next_address = reinterpret_cast<std::uintptr_t>(memory) + most_gap;
  arena.publish({reinterpret_cast<std::uintptr_t>(memory), bytes});
}

bool holds_poison(std::uintptr_t first, std::uintptr_t last, bool allows_zeros) {
  for (std::uintptr_t each = first; each != last; ++each) {
    const unsigned char value = *reinterpret_cast<const unsigned char*>(each);
    if (value != poison_pattern[each % poison_pattern.size()] && !(allows_zeros && value == 0)) return false;
  }
  return true;
}

std::string name_of(const allocation& owner) {
  using enum allocation::kind;
  if (!owner.purpose.empty()) return fmt::format("{} ({} bytes)", owner.purpose, owner.bytes);
  if (owner.type == local) return fmt::format("the work-group's {} bytes of local memory", owner.bytes);
  constexpr const char* names[] = {"a device allocation", "a host allocation", "a shared allocation", "", "a buffer"};
  return fmt::format("{} of {} bytes", names[static_cast<std::size_t>(owner.type)], owner.bytes);
}

} // namespace

allocation& allocate(allocation::kind type, std::size_t bytes, std::size_t alignment) {
  if (arena.bytes() == 0) reserve_arena();
  const std::size_t gap = std::clamp(bytes, least_gap, most_gap);
  const std::uintptr_t start = __builtin_align_up(next_address + gap, std::max(alignment, system_page_bytes()));
  next_address = start + bytes + gap;
  if (!arena.contains(next_address))
    stop(fmt::format("the program has allocated {} GiB in all, and the checker never reuses an address; run a smaller "
                     "problem, or raise `ulimit -v`",
                     arena.bytes() >> 30));
  charge(sizeof(allocation) + 4 * sizeof(void*));
  return allocations[start] = {type, start, bytes, bytes};
}

void discard_contents(const allocation& freed) {
  madvise(reinterpret_cast<void*>(freed.start), __builtin_align_up(freed.capacity, system_page_bytes()), MADV_DONTNEED);
}

allocation& nearest_allocation(std::uintptr_t address) {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return after->second;
  allocation& before = std::prev(after)->second;
  const bool is_nearer = after == allocations.end() || address < before.start + before.bytes ||
                         address - (before.start + before.bytes) <= after->first - address;
  return is_nearer ? before : after->second;
}

allocation* allocation_at(std::uintptr_t address) {
  if (arena.contains(address)) return &nearest_allocation(address);
  for (auto& [id, each] : buffer_memory)
    if (each.holds(address, 1)) return &each;
  return nullptr;
}

void poison(allocation& fresh) {
  fresh.is_poisoned = true;
  // Untouched memory is zero, which then has to serve as the pattern.
  fresh.has_cleared_bytes = fresh.bytes > most_poisoned_bytes;
  if (fresh.has_cleared_bytes) return;
  auto* const bytes = reinterpret_cast<unsigned char*>(fresh.start);
  if (constexpr std::size_t two_huge_pages = 4 << 20; fresh.bytes >= two_huge_pages && arena.contains(fresh.start))
    madvise(bytes, fresh.bytes, MADV_HUGEPAGE);
  const std::size_t whole = __builtin_align_down(fresh.bytes, poison_pattern.size());
  for (std::size_t i = 0; i != whole; i += poison_pattern.size())
    std::memcpy(bytes + i, poison_pattern.data(), poison_pattern.size());
  std::memcpy(bytes + whole, poison_pattern.data(), fresh.bytes - whole);
}

bool take_poison(allocation& owner, std::uintptr_t address, std::size_t bytes) {
  // An unseen write may match a byte or two of the pattern by chance, and is even likely to write zeros.
  const bool doubts = has_unseen_writers && owner.type != allocation::kind::local;
  const std::size_t word = doubts && bytes < sizeof(std::uint32_t) ? poison_pattern.size() : 1;
  const std::uintptr_t last = std::min(__builtin_align_up(address + bytes, word), owner.start + owner.bytes);
  if (!holds_poison(__builtin_align_down(address, word), last, owner.has_cleared_bytes && !doubts)) return false;
  std::memset(reinterpret_cast<void*>(address), 0, bytes);
  owner.has_cleared_bytes = true;
  return true;
}

bool is_poison(std::uintptr_t address, std::size_t bytes) {
  constexpr std::size_t word = poison_pattern.size() / 2;
  for (std::size_t done = 0; done < bytes; done += word) {
    const void* const value = reinterpret_cast<const void*>(address + done);
    if (std::memcmp(value, &poison_pattern[0], word) != 0 && std::memcmp(value, &poison_pattern[word], word) != 0)
      return false;
  }
  return true;
}

void describe_location(std::uintptr_t address, const allocation* owner, report& into) {
  if (owner == nullptr) return into.parts.push_back({"The location is in ordinary host memory"});
  const std::uintptr_t end = owner->start + owner->bytes;
  const std::string position = address < owner->start ? fmt::format("{} bytes before", owner->start - address)
                               : address >= end       ? fmt::format("{} bytes past the end of", address - end)
                                                      : fmt::format("at offset {} in", address - owner->start);
  into.parts.push_back(
      {fmt::format("The location is {} {}{}", position, name_of(*owner), owner->made != 0 ? ", made at" : ""),
       owner->made});
  if (owner->is_freed) into.parts.push_back({"It was freed at", owner->freed});
}

} // namespace falx::checking
