#pragma once

#include "backends/backend.hpp"
#include "backends/hip/calls.hpp"

#include <map>
#include <mutex>

namespace falx::backends::hip {

/// Allocates one GPU's memory, as `device::allocate` and `device::release` specify. Device memory is coarse-grained:
/// others see a kernel's writes only once it ends. Host and shared memory are fine-grained, which atomics and fences of
/// system scope need.
class memory {
public:
  /// The first two must outlive it.
  memory(const context& where, const selection::device_description& facts, bool has_managed_memory)
      : m_context(where), m_description(facts), m_has_managed_memory(has_managed_memory) {}

  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment);
  void release(memory_kind kind, void* pointer);

private:
  memory_kind backing_of(memory_kind kind) const;
  void* take_start_of(void* pointer);

  const context& m_context;
  const selection::device_description& m_description;
  bool m_has_managed_memory;
  std::mutex m_mutex;
  std::map<void*, void*> m_starts; ///< Where HIP's allocation starts, for each pointer that was aligned further.
};

} // namespace falx::backends::hip
