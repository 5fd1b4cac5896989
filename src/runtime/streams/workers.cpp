#include "runtime/streams/workers.hpp"

#include "errors/fail.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

namespace falx::detail::workers {
namespace {

using namespace std::chrono_literals;

/// Up to this many threads start at once, and stay. Each further one first waits to see whether it is needed, and ends
/// once it has been idle for a while.
constexpr std::size_t prompt_threads = 8;
constexpr auto growth_delay = 1ms;
constexpr auto idle_lifetime = 2s;

thread_local bool is_worker = false;
thread_local bool runs_jobs_itself = false;

struct entry {
  job work;
  bool orphaned = false;
};

struct pool {
  // Each member but `serve` is called with the mutex held.

  void add_thread() {
    start_thread([this, late = threads >= prompt_threads] { serve(late); });
    ++threads;
    ++available;
  }

  /// Starts a thread if a job waits and none is available. If the system refuses, the existing threads reach the job in
  /// the end, and if there are none the caller runs it.
  void provide_thread(std::unique_lock<std::mutex>& lock) {
    if (waiting.empty() || available > 0) return;
    try {
      return add_thread();
    } catch (const std::exception&) {
      if (std::exchange(runs_jobs_itself, true)) return;
    }
    while (threads == 0 && !waiting.empty()) {
      std::list<entry> mine;
      mine.splice(mine.end(), waiting, waiting.begin());
      lock.unlock();
      mine.front().work(mine.front().orphaned);
      mine.clear();
      lock.lock();
    }
    runs_jobs_itself = false;
  }

  void serve(bool late) {
    is_worker = true;
    std::unique_lock lock(mutex);
    if (!late || wait_for_stall(lock))
      while (wait_for_job(lock)) run_one(lock);
    --available;
    --threads;
  }

  /// Returns true once the threads have taken less than a job each during a delay, or false once no job waits. A long
  /// list of short jobs needs no more threads, which would only compete for the mutex.
  bool wait_for_stall(std::unique_lock<std::mutex>& lock) {
    for (;;) {
      const std::size_t before = taken;
      lock.unlock();
      std::this_thread::sleep_for(growth_delay);
      lock.lock();
      if (waiting.empty()) return false;
      if (taken - before < threads) return true;
    }
  }

  bool wait_for_job(std::unique_lock<std::mutex>& lock) {
    while (waiting.empty()) {
      bool expired = false;
      ++sleeping;
      if (threads > prompt_threads)
        expired = posted.wait_for(lock, idle_lifetime) == std::cv_status::timeout;
      else
        posted.wait(lock);
      --sleeping;
      waking = false;
      if (expired && waiting.empty() && threads > prompt_threads) return false;
    }
    return true;
  }

  /// Unlocks, and wakes a thread for the waiting jobs unless one is on its way. That one wakes the next, so a burst of
  /// jobs costs a few context switches and not one for each.
  void unlock_and_wake(std::unique_lock<std::mutex>& lock) {
    const bool wake = !waiting.empty() && sleeping > 0 && !std::exchange(waking, true);
    lock.unlock();
    if (wake) posted.notify_one();
  }

  void run_one(std::unique_lock<std::mutex>& lock) {
    const auto mine = waiting.begin();
    running.splice(running.end(), waiting, mine);
    --available;
    ++taken;
    provide_thread(lock);
    unlock_and_wake(lock);
    mine->work(mine->orphaned);
    std::list<entry> finished;
    lock.lock();
    finished.splice(finished.end(), running, mine);
    // What the job captured may post jobs as it is destroyed.
    lock.unlock();
    finished.clear();
    lock.lock();
    ++available;
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::list<entry> waiting;
  std::list<entry> running;
  std::size_t threads = 0;
  std::size_t available = 0;
  std::size_t sleeping = 0;
  bool waking = false;
  std::size_t taken = 0;
  std::atomic<bool> has_orphans = false;
};

/// A child process makes a new pool, since the parent's lists waiting threads that the child does not have.
pool*& current() {
  static pool* instance = new pool;
  return instance;
}

} // namespace

void post(job work) {
  pool& state = *current();
  std::unique_lock lock(state.mutex);
  state.waiting.push_back({std::move(work)});
  state.provide_thread(lock);
  state.unlock_and_wake(lock);
}

void require_thread() {
  pool& state = *current();
  const std::lock_guard lock(state.mutex);
  if (state.threads == 0) state.add_thread();
}

void start_thread(std::function<void()> body) {
  try {
    std::thread([body = std::move(body)] {
      pthread_setname_np(pthread_self(), "falx-tasks");
      body();
    }).detach();
  } catch (const std::exception& error) {
    fail(sycl::errc::runtime,
         "cannot start a thread for host tasks: {}. Raise the limits on threads and address space (ulimit -u, ulimit "
         "-v)",
         error.what());
  }
}

bool busy() {
  pool& state = *current();
  const std::lock_guard lock(state.mutex);
  return state.threads != 0 && (!state.waiting.empty() || state.threads - state.available > (is_worker ? 1U : 0U));
}

void adopt_orphans() {
  pool& state = *current();
  if (!state.has_orphans.load(std::memory_order_relaxed) || !state.has_orphans.exchange(false)) return;
  std::unique_lock lock(state.mutex);
  state.provide_thread(lock);
  state.unlock_and_wake(lock);
}

void before_fork() { current()->mutex.lock(); }

void after_fork_in_parent() { current()->mutex.unlock(); }

void after_fork_in_child() {
  pool& parents = *current();
  parents.mutex.unlock();
  is_worker = false;
  auto* own = new pool;
  for (const auto* jobs : {&parents.running, &parents.waiting})
    for (const entry& each : *jobs) own->waiting.push_back({each.work, true});
  own->has_orphans = !own->waiting.empty();
  current() = own;
}

} // namespace falx::detail::workers
