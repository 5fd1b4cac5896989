#pragma once

// The memory that kernels may use. USM and local memory come from one arena, in which each allocation has a gap on both
// sides and no address is used twice. So an address alone tells an overrun, or a use after free.

#include "checker/reports/report.hpp"

#include <atomic>
#include <map>

namespace falx::checking {

struct allocation {
  enum class kind : std::uint8_t { device, host, shared, local, buffer };

  bool holds(std::uintptr_t address, std::size_t size) const {
    return address - start < bytes && size <= bytes - (address - start);
  }

  kind type;
  std::uintptr_t start = 0;
  std::size_t bytes = 0;
  std::size_t capacity = 0; ///< What `bytes` may be raised to.
  place made = 0;
  place freed = 0;
  /// Why the runtime allocated it. It is empty for the program's own.
  std::string purpose;
  bool is_freed = false;
  /// It is shared by commands that only their stream keeps apart.
  bool is_scratch = false;
  /// It is a buffer that kernels may reach without an accessor, as oneDPL's do.
  bool is_lent = false;
  /// It began full of the poison pattern, and a read of a part that nothing has written is a fault.
  bool is_poisoned = false;
  /// Such a read has been found, and the bytes that it read have been set to zero.
  bool has_cleared_bytes = false;
};

struct address_range {
  bool contains(std::uintptr_t address) const { return address - start < bytes; }

  std::uintptr_t start = 0;
  std::size_t bytes = 0;
};

/// A range that is set once, while other threads may be testing it. The size is released after the start, because the
/// new size with the old start would cover the lowest addresses, where a program's own variables may lie.
class published_range {
public:
  void publish(address_range range) {
    m_start.store(range.start, std::memory_order_relaxed);
    m_bytes.store(range.bytes, std::memory_order_release);
  }
  std::size_t bytes() const { return m_bytes.load(std::memory_order_acquire); }
  bool contains(std::uintptr_t address) const {
    const std::size_t size = bytes();
    return address - m_start.load(std::memory_order_relaxed) < size;
  }

private:
  std::atomic<std::uintptr_t> m_start = 0;
  std::atomic<std::size_t> m_bytes = 0;
};

/// Empty until the first allocation. It may be read without the lock.
inline constinit published_range arena;
/// Changes whenever an address stops being valid. It may be read without the lock.
inline constinit std::atomic<std::uint32_t> arena_generation = 0;
/// Each buffer's memory on the host, by the runtime's id of the buffer. It lies outside the arena.
[[clang::no_destroy]] inline std::map<const void*, allocation> buffer_memory;
/// Whether code has run that may write to device memory unseen.
inline constinit bool has_unseen_writers = false;

allocation& allocate(allocation::kind type, std::size_t bytes, std::size_t alignment);
/// Gives its memory back to the system. Its record stays, for the reports of later uses.
void discard_contents(const allocation& freed);

/// Returns the allocation that holds an address of the arena, or else the nearest one.
allocation& nearest_allocation(std::uintptr_t address);
/// The same for any address, and it also finds buffers. It returns null for ordinary memory.
allocation* allocation_at(std::uintptr_t address);

/// Fills it with a pattern that programs are unlikely to write. Code that was built without the checker writes unseen,
/// so a read counts as uninitialised only if no write is on record and the pattern is still there.
void poison(allocation& fresh);
/// Returns true if those bytes are still poisoned. It then sets them to zero, which is least likely to derail the
/// program.
bool take_poison(allocation& owner, std::uintptr_t address, std::size_t bytes);

/// Whether the bytes, which are whole 32-bit words, hold words of the pattern. They may be a copy at any address.
bool is_poison(std::uintptr_t address, std::size_t bytes);

/// Adds the parts of a report that say where the address lies, and where its allocation was made and freed.
void describe_location(std::uintptr_t address, const allocation* owner, report& into);

} // namespace falx::checking
