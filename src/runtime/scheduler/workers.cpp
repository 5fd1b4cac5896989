#include "runtime/scheduler/workers.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

namespace falx::detail::workers {
namespace {

using namespace std::chrono_literals;

/// Up to this many threads start at once and stay. Each further one waits to see whether it is needed, and leaves.
constexpr std::size_t prompt_threads = 8;
constexpr auto growth_delay = 1ms;
constexpr auto idle_lifetime = 2s;

thread_local bool is_worker = false;

struct entry {
  job work;
  bool orphaned = false;
};

struct pool {
  /// Sees that a waiting job will find a thread. The mutex is held.
  void provide_thread() {
    if (waiting.empty() || available > 0) return;
    try {
      std::thread([this, late = threads >= prompt_threads] { serve(late); }).detach();
      ++threads;
      ++available;
    } catch (const std::system_error&) {
      // At the system's limit, the threads that exist get to the job in the end.
      if (threads == 0) throw;
    }
  }

  void serve(bool late) {
    is_worker = true;
    pthread_setname_np(pthread_self(), "falx-tasks");
    if (late) std::this_thread::sleep_for(growth_delay);
    std::unique_lock lock(mutex);
    while (await_job(lock)) run_one(lock);
    --available;
    --threads;
  }

  bool await_job(std::unique_lock<std::mutex>& lock) {
    const auto has_job = [this] { return !waiting.empty(); };
    if (threads > prompt_threads && !posted.wait_for(lock, idle_lifetime, has_job) && threads > prompt_threads)
      return false;
    posted.wait(lock, has_job);
    return true;
  }

  void run_one(std::unique_lock<std::mutex>& lock) {
    const auto mine = waiting.begin();
    running.splice(running.end(), waiting, mine);
    --available;
    provide_thread();
    lock.unlock();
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
  std::atomic<bool> has_orphans = false;
};

/// A child process leaves its parent's behind, since threads that it lacks are waiting on it.
pool*& current() {
  static pool* instance = new pool;
  return instance;
}

} // namespace

void post(job work) {
  pool& state = *current();
  {
    const std::lock_guard lock(state.mutex);
    state.waiting.push_back({std::move(work)});
    state.provide_thread();
  }
  state.posted.notify_one();
}

bool busy() {
  pool& state = *current();
  const std::lock_guard lock(state.mutex);
  return state.threads != 0 && (!state.waiting.empty() || state.threads - state.available > (is_worker ? 1U : 0U));
}

void adopt_orphans() {
  pool& state = *current();
  if (!state.has_orphans.load(std::memory_order_relaxed) || !state.has_orphans.exchange(false)) return;
  const std::lock_guard lock(state.mutex);
  state.provide_thread();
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
