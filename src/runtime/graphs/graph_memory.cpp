#include "runtime/graphs/graph_memory.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"

namespace falx::detail {

graph_memory::~graph_memory() {
  for (const auto& [address, each] : m_blocks) m_device.usm.remove(address);
}

void* graph_memory::allocate(std::size_t bytes, bool zeroed, queue_impl& recorded) {
  const std::lock_guard lock(m_mutex);
  block* best = nullptr;
  for (auto& [address, each] : m_blocks)
    if (!zeroed && !each.zeroed && each.bytes >= bytes && each.freed_by.lock().get() == &recorded)
      if (best == nullptr || each.bytes < best->bytes) best = &each;
  if (best == nullptr) {
    pooled_memory fresh(m_device.memory, bytes, "a graph's async_malloc");
    void* const address = fresh.address();
    best = &m_blocks.try_emplace(address, std::move(fresh), bytes, zeroed).first->second;
    m_device.usm.add({{address, bytes}, bytes, sycl::usm::alloc::device, &m_device.device, m_context, true});
  }
  best->is_live = true;
  best->freed_by.reset();
  return best->memory.address();
}

void graph_memory::check_live(void* address) {
  const std::lock_guard lock(m_mutex);
  if (const auto found = m_blocks.find(address); found == m_blocks.end() || !found->second.is_live)
    fail(sycl::errc::invalid, "async_free: a graph can free only what its own async_malloc gave, and {} is not that",
         address);
}

void graph_memory::release(void* address, queue_impl& recorded) {
  const std::lock_guard lock(m_mutex);
  block& freed = m_blocks.at(address);
  freed.is_live = false;
  if (recorded.is_in_order()) freed.freed_by = recorded.weak_from_this();
}

std::size_t graph_memory::bytes() {
  const std::lock_guard lock(m_mutex);
  std::size_t total = 0;
  for (const auto& [address, each] : m_blocks) total += each.bytes;
  return total;
}

void graph_memory::leave(std::vector<task_ptr> users) {
  const std::lock_guard lock(m_mutex);
  m_users = std::move(users);
}

void graph_memory::prepare(sycl::queue own) {
  std::unique_lock lock(m_mutex);
  const std::vector<task_ptr> users = m_users;
  lock.unlock();
  for (const task_ptr& each : users) {
    each->wait();
    if (active_checker != nullptr) active_checker->waited_for(each.get());
  }
  lock.lock();
  for (const auto& [address, each] : m_blocks)
    if (each.zeroed) own.memset(address, 0, each.bytes);
  own.wait();
}

} // namespace falx::detail
