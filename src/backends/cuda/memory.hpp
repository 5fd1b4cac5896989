#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/context.hpp"
#include "backends/cuda/host_results.hpp"
#include "backends/cuda/managed_rules.hpp"

#include <map>
#include <mutex>

namespace falx::backends::cuda {

/// Allocates one GPU's device, host and shared memory, as `device::allocate` and `device::release` specify.
class memory {
public:
  /// The first three must outlive it.
  memory(context& where, const selection::device_description& facts, host_results& results, managed_rules managed)
      : m_context(where), m_description(facts), m_results(results), m_managed(managed) {}

  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment);
  void release(memory_kind kind, void* pointer);

private:
  /// An allocation as the driver made it, before any further alignment.
  struct block {
    void* start = nullptr;
    std::uint64_t gap = 0; ///< Its part of `m_gap_bytes`.
  };

  memory_kind backing_of(memory_kind kind) const;
  std::uint64_t reserve_gap(std::uint64_t bytes);
  std::uint64_t capacity(memory_kind kind) const;
  block take_block_of(void* pointer);

  context& m_context;
  const selection::device_description& m_description;
  host_results& m_results;
  managed_rules m_managed;
  std::mutex m_blocks_mutex;
  std::map<void*, block> m_blocks; ///< By the pointer that the caller got.
  std::atomic<std::uint64_t> m_gap_bytes = 0;
};

} // namespace falx::backends::cuda
