#include "runtime/handler/mutex_lease.hpp"

#include "runtime/common/checker.hpp"
#include "runtime/streams/workers.hpp"

#include <future>
#include <set>

namespace falx::detail {

struct mutex_lease::signals {
  std::promise<void> locked;
  std::promise<void> ended;
  std::promise<void> unlocked;
};

mutex_lease::mutex_lease(std::vector<std::mutex*> mutexes) : m_mutexes(std::move(mutexes)) {}

void mutex_lease::begin() {
  auto made = std::make_shared<signals>();
  // The set locks each mutex once, and in the same order for all leases, which prevents a deadlock.
  workers::start_thread([mutexes = std::set(m_mutexes.begin(), m_mutexes.end()), shared = made] {
    for (std::mutex* each : mutexes) each->lock();
    shared->locked.set_value();
    shared->ended.get_future().wait();
    for (std::mutex* each : mutexes) each->unlock();
    shared->unlocked.set_value();
  });
  m_signals = std::move(made);
  m_signals->locked.get_future().wait();
  if (active_checker != nullptr)
    for (const std::mutex* each : m_mutexes) active_checker->locked(each);
}

void mutex_lease::end() {
  const auto shared = std::move(m_signals);
  if (!shared) return;
  if (active_checker != nullptr)
    for (const std::mutex* each : m_mutexes) active_checker->unlocking(each);
  shared->ended.set_value();
  shared->unlocked.get_future().wait();
}

} // namespace falx::detail
