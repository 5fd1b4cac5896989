#pragma once

#include "runtime/devices/context_impl.hpp"
#include "runtime/memory/pool.hpp"

#include <sycl/usm.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace falx::detail {

struct usm_allocation {
  memory_block block;
  /// The size that the user asked for, which may be less than the block's.
  std::size_t bytes;
  sycl::usm::alloc kind;
  device_impl* device;
  std::shared_ptr<context_impl> context;
  /// Whether an `async_pool` owns it, so that `sycl::free` may not free it.
  bool is_pooled = false;
};

/// One device's live USM allocations, by address. Any thread may use it.
class usm_table {
public:
  void add(usm_allocation&& made) {
    const std::lock_guard lock(m_mutex);
    m_live.insert_or_assign(reinterpret_cast<std::uintptr_t>(made.block.address), std::move(made));
  }

  /// Takes out the allocation that starts at this address. The node is empty if there is none.
  auto remove(const void* start) {
    const std::lock_guard lock(m_mutex);
    return m_live.extract(reinterpret_cast<std::uintptr_t>(start));
  }

  /// Returns the allocation that contains this address, if there is one.
  std::optional<usm_allocation> containing(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::lock_guard lock(m_mutex);
    const auto after = m_live.upper_bound(address);
    if (after == m_live.begin()) return {};
    const auto& [start, found] = *std::prev(after);
    return address - start < found.bytes ? std::optional(found) : std::nullopt;
  }

private:
  std::mutex m_mutex;
  std::map<std::uintptr_t, usm_allocation> m_live;
};

} // namespace falx::detail
