#include "backends/host/pools.hpp"

#include <pthread.h>

#include <list>
#include <thread>

namespace falx::backends::host {
namespace {

/// A fork lets submitted work finish, so that the child sees its results. But a kernel may be waiting for the child.
constexpr std::chrono::seconds fork_timeout{2};

std::list<pool>* pools = nullptr; // Under `slow_path_mutex`.

std::vector<position> all_ends() {
  const std::lock_guard lock(slow_path_mutex());
  std::vector<position> ends;
  for (pool& each : *pools)
    for (position end : each.ends()) ends.push_back(end);
  return ends;
}

void before_fork() {
  const auto deadline = clock::now() + fork_timeout;
  for (position end : all_ends())
    while (!is_reached(end) && clock::now() < deadline) std::this_thread::sleep_for(microseconds{100});
  slow_path_mutex().lock();
}

void after_fork_in_parent() { slow_path_mutex().unlock(); }

void after_fork_in_child() {
  for (pool& each : *pools) each.forget_threads();
  slow_path_mutex().unlock();
}

} // namespace

pool& pool_for(const core_set& cores, bool takes_external_threads) {
  [[maybe_unused]] static const int registered = [] {
    pools = new std::list<pool>;
    return pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  }();
  const std::lock_guard lock(slow_path_mutex());
  for (pool& each : *pools)
    if (each.matches(cores, takes_external_threads)) return each;
  return pools->emplace_back(cores, takes_external_threads);
}

} // namespace falx::backends::host
