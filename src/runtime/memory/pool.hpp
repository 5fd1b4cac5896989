#pragma once

// A device's memory. Freed blocks are kept for reuse, up to a limit, and never reused or returned to the driver while
// work that was given before their release is still running.

#include "backends/backend.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

namespace falx::detail {

class device_impl;
struct device_state;
struct stream_point;

struct memory_block {
  void* address = nullptr;
  std::size_t bytes = 0;
  backends::memory_kind kind = backends::memory_kind::device;
};

class memory_pool {
public:
  explicit memory_pool(device_impl& device);
  ~memory_pool();

  /// A null address where there is not enough, even after every pool has given its blocks back.
  memory_block allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment);
  /// Waits for running work only if the pool is over its limit.
  void release(const memory_block& block) noexcept;
  /// Returns to the driver all that is not in use.
  void give_back() noexcept;
  bool has_allocated() const noexcept { return m_has_allocated; }

private:
  struct retiring_block;
  using block_key = std::pair<backends::memory_kind, std::size_t>;

  memory_block reuse(backends::memory_kind kind, std::size_t bytes, std::size_t alignment);
  void collect_retired();
  void shrink_to(std::size_t limit) noexcept;

  device_impl& m_device;
  const std::size_t m_limit;
  std::atomic<bool> m_has_allocated = false;
  std::mutex m_mutex;
  std::multimap<block_key, void*> m_free;
  std::vector<retiring_block> m_retiring;
  /// Of free and retiring blocks together.
  std::size_t m_bytes = 0;
};

void give_back_pooled_memory() noexcept;

/// Owns device memory that the runtime itself needs.
class pooled_memory {
public:
  /// Throws `errc::memory_allocation`, naming the purpose.
  pooled_memory(device_state& device, std::size_t bytes, std::string_view purpose, std::size_t alignment = 256);
  pooled_memory(pooled_memory&& other) noexcept : m_device(other.m_device), m_block(std::exchange(other.m_block, {})) {}
  ~pooled_memory();

  char* address() const noexcept { return static_cast<char*>(m_block.address); }
  device_state& device() const noexcept { return m_device; }
  void swap(memory_block& other) noexcept { std::swap(m_block, other); }

private:
  device_state& m_device;
  memory_block m_block;
};

} // namespace falx::detail
