#include "runtime/streams/watchers.hpp"

#include "runtime/streams/workers.hpp"

namespace falx::detail {

void watchers::add(const task_ptr& target, std::function<void()> then) {
  {
    const std::lock_guard lock(m_mutex);
    m_waiting.push_back({target, std::move(then)});
    if (std::exchange(m_is_served, true)) return;
  }
  workers::post([this](bool /*orphaned*/) { serve(); });
}

void watchers::serve() {
  // A watcher stays listed during its wait, so that a child process that is forked meanwhile can take it over.
  std::unique_lock lock(m_mutex);
  while (!m_waiting.empty()) {
    const task_ptr target = m_waiting.front().target;
    lock.unlock();
    target->wait();
    lock.lock();
    auto then = std::move(m_waiting.front().then);
    m_waiting.pop_front();
    lock.unlock();
    std::exchange(then, nullptr)();
    lock.lock();
  }
  m_is_served = false;
}

} // namespace falx::detail
