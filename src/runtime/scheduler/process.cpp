#include "runtime/scheduler/process.hpp"

#include "runtime/common/exit_flag.hpp"
#include "runtime/dispatch/trace.hpp"
#include "runtime/scheduler/device_state.hpp"
#include "runtime/streams/task_locks.hpp"
#include "runtime/streams/workers.hpp"
#include "support/thread_id.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace falx::detail {
namespace {

using namespace std::chrono_literals;

/// Waits for host tasks for a second at most, since one may be waiting for a static destructor that has yet to run.
/// Only the wait after those destructors has no limit.
void settle_briefly() {
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  settle([&] { return std::chrono::steady_clock::now() < deadline; });
}

/// Finishes pending work before any static object is destroyed, such as those of a driver's own compiler. This works
/// because `exit` destroys the calling thread's variables first.
struct main_thread_guard {
  ~main_thread_guard() { settle_briefly(); }
};

void before_drivers_stop() {
  if (!exit_began.exchange(true)) settle_briefly();
  trace::flush();
  for (device_state& state : used_devices()) state.own_streams->return_to_stock();
  for (device_state& state : used_devices()) state.streams.close_spares();
  trim_all_pools();
}

[[gnu::destructor]] void after_static_destructors() {
  settle([] { return true; });
  trace::close();
}

void before_fork() {
  task_locks::before_fork();
  workers::before_fork();
}

void after_fork_in_parent() {
  workers::after_fork_in_parent();
  task_locks::after_fork_in_parent();
}

void after_fork_in_child() {
  workers::after_fork_in_child();
  task_locks::after_fork_in_child();
  trace::abandon();
}

} // namespace

void watch_process() {
  [[maybe_unused]] static const int once = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  if (exiting()) return;
  std::atexit(before_drivers_stop);
  if (support::is_main_thread()) {
    thread_local main_thread_guard guard;
  }
}

void settle(const std::function<bool()>& wanted) noexcept {
  for (bool again = true; again;) {
    again = workers::busy() && wanted();
    for (stream* each : busy_list::busy_streams(nullptr)) each->finish_quietly();
    if (again) std::this_thread::sleep_for(100us);
  }
}

} // namespace falx::detail
