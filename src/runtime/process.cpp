#include "runtime/process.hpp"

#include "runtime/device_state.hpp"
#include "runtime/scheduler/trace.hpp"
#include "runtime/scheduler/workers.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace falx::detail {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<bool> exit_began{false};

/// A blocked host task may be waiting for a static destructor that has yet to run, so only the last wait is endless.
void settle_briefly() {
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  settle([&] { return std::chrono::steady_clock::now() < deadline; });
}

/// `exit` destroys the calling thread's variables before any static one, such as those of a driver's own compiler.
struct main_thread_guard {
  ~main_thread_guard() { settle_briefly(); }
};

void before_drivers_stop() {
  if (!exit_began.exchange(true)) settle_briefly();
  trace::flush();
  for (device_state& state : used_devices()) state.own_streams->give_back();
  for (device_state& state : used_devices()) state.streams.close_spares();
  give_back_pooled_memory();
}

[[gnu::destructor]] void after_static_destructors() {
  settle([] { return true; });
  trace::close();
}

void before_fork() {
  graph_mutex().lock();
  workers::before_fork();
}

void after_fork_in_parent() {
  workers::after_fork_in_parent();
  graph_mutex().unlock();
}

void after_fork_in_child() {
  workers::after_fork_in_child();
  forget_waiting_threads();
  graph_mutex().unlock();
  trace::abandon();
}

} // namespace

void watch_process() {
  [[maybe_unused]] static const int once = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  if (exiting()) return;
  std::atexit(before_drivers_stop);
  if (gettid() == getpid()) {
    thread_local main_thread_guard guard;
  }
}

bool exiting() noexcept { return exit_began.load(std::memory_order_relaxed); }

void settle(const std::function<bool()>& wanted) noexcept {
  for (bool again = true; again;) {
    again = workers::busy() && wanted();
    for (device_state& state : used_devices())
      for (stream* each : state.streams.busy()) each->finish_quietly();
    if (again) std::this_thread::sleep_for(100us);
  }
}

} // namespace falx::detail
