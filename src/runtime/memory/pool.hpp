#pragma once

// Allocates a device's memory. Freed blocks are kept for reuse, up to a limit. A block is neither reused nor returned
// to the driver while work that was issued before its release is still running.

#include "runtime/devices/device_impl.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

namespace falx::detail {

struct memory_block {
  void* address = nullptr;
  std::size_t bytes = 0;
  backends::memory_kind kind = backends::memory_kind::device;
};

/// Any thread may use it. It is never destroyed.
class memory_pool {
public:
  explicit memory_pool(device_impl& owner);
  ~memory_pool();

  /// Returns a null address if there is not enough memory, even after every pool has freed its spare blocks.
  memory_block allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment);
  /// It waits for running work only if the pool is over its limit.
  void release(const memory_block& block) noexcept;
  /// Returns all spare blocks to the driver, and waits for the work that may still use them.
  void trim() noexcept;
  bool has_allocated() const noexcept { return m_has_allocated; }

  device_impl& device;

private:
  struct retiring_block;
  using block_key = std::pair<backends::memory_kind, std::size_t>;

  memory_block reuse(backends::memory_kind kind, std::size_t bytes, std::size_t alignment);
  void shrink_to(std::size_t limit) noexcept;
  // The mutex is held for these two.
  bool is_within(std::size_t limit) const;
  /// Moves the blocks that no work uses any more to the free list.
  void collect_retired();

  const std::size_t m_limit;
  std::atomic<bool> m_has_allocated = false;
  std::mutex m_mutex;
  std::multimap<block_key, void*> m_free;
  /// Freed blocks that running work may still use, oldest first.
  std::vector<retiring_block> m_retiring;
  /// The size of the free and retiring blocks together.
  std::size_t m_bytes = 0;
};

void trim_all_pools() noexcept;

/// If it is set, `trim_all_pools` calls it first, so that a cache above the pools can return its spare blocks to them.
inline std::atomic<void (*)() noexcept> before_trimming = nullptr;

/// Owns device memory that the runtime itself needs.
class pooled_memory {
public:
  /// Throws `errc::memory_allocation`, with a message that names the purpose.
  pooled_memory(memory_pool& pool, std::size_t bytes, std::string_view purpose, std::size_t alignment = 256);
  pooled_memory(pooled_memory&& other) noexcept : m_pool(other.m_pool), m_block(std::exchange(other.m_block, {})) {}
  ~pooled_memory();

  char* address() const noexcept { return static_cast<char*>(m_block.address); }

private:
  memory_pool& m_pool;
  memory_block m_block;
};

} // namespace falx::detail
