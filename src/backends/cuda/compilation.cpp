#include "backends/cuda/compilation.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace falx::backends::cuda {

class compilation::pool {
public:
  /// It is never destroyed, since its threads are detached.
  static pool& instance() {
    static pool& only = *new pool;
    return only;
  }

  void prepare() {
    const std::scoped_lock lock(mutex);
    if (!m_stopped && m_threads == 0) add_thread();
  }

  void add(const std::shared_ptr<compilation>& job) {
    const std::scoped_lock lock(mutex);
    if (std::exchange(m_has_idle_thread, false))
      m_arrived.notify_all();
    else if (!m_stopped && m_threads < most_threads())
      add_thread();
    if (m_stopped || m_threads == 0)
      job->m_stage = stage::ended;
    else
      m_queue.push_back(job);
  }

  void run_unless_stopped(const context& where, const std::function<void()>& work) {
    std::unique_lock lock(mutex);
    if (!m_stopped) run_for(where, lock, work, [] {});
  }

  /// Null stands for every context.
  void end_all(const context* where) {
    std::unique_lock lock(mutex);
    const auto is_meant = [where](const context* each) { return where == nullptr || each == where; };
    for (const std::weak_ptr<compilation>& each : m_queue)
      if (const auto job = each.lock(); job && is_meant(&job->m_context)) job->m_stage = stage::ended;
    ended.notify_all();
    ended.wait(lock, [&] { return std::ranges::none_of(m_running, is_meant); });
  }

  std::mutex mutex;
  std::condition_variable ended;

private:
  // The driver is loaded by now, so the handler runs before the driver's own.
  pool() {
    [[maybe_unused]] const int failed = std::atexit([] { instance().stop(); });
  }

  void add_thread() try {
    std::thread([this] { serve(); }).detach();
    ++m_threads;
  } catch (const std::system_error&) {
    // The threads that exist will do the work. Without any, the caller's code stays as it is.
  }

  void stop() {
    // The child of a fork has none of the threads, and one of them may have held the lock.
    if (forked()) return;
    {
      const std::scoped_lock lock(mutex);
      m_stopped = true;
    }
    end_all(nullptr);
  }

  void serve() {
    pthread_setname_np(pthread_self(), "falx-compile");
    std::unique_lock lock(mutex);
    while (!m_queue.empty() || !(m_has_idle_thread || m_stopped)) {
      if (m_queue.empty()) {
        m_has_idle_thread = true;
        m_arrived.wait(lock, [this] { return !m_has_idle_thread; });
        continue;
      }
      std::shared_ptr<compilation> job = m_queue.front().lock();
      m_queue.pop_front();
      if (job != nullptr && job->m_stage == stage::queued) run(std::move(job), lock);
    }
    --m_threads;
  }

  void run(std::shared_ptr<compilation> job, std::unique_lock<std::mutex>& lock) {
    job->m_stage = stage::running;
    const auto compile = [&] {
      try {
        job->m_result = std::make_shared<compiled_ptx>(job->m_context, job->m_ptx, job->m_settings);
      } catch (const std::exception&) {
        // All such code is optional. If a launch needs it after all, that compiles it again and reports the failure.
      }
      job->m_end_time = std::chrono::steady_clock::now();
    };
    run_for(job->m_context, lock, compile, [&] {
      job->m_stage = stage::ended;
      // This may free the code, which must happen before `end_all` returns.
      job.reset();
    });
  }

  /// Calls `work` without the lock and then `conclude` with it. `end_all` waits for both.
  void run_for(const context& where, std::unique_lock<std::mutex>& lock, const std::function<void()>& work,
               const std::function<void()>& conclude) {
    m_running.push_back(&where);
    lock.unlock();
    work();
    lock.lock();
    conclude();
    m_running.erase(std::ranges::find(m_running, &where));
    ended.notify_all();
  }

  std::deque<std::weak_ptr<compilation>> m_queue;
  std::vector<const context*> m_running;
  std::condition_variable m_arrived;
  unsigned m_threads = 0;
  bool m_has_idle_thread = false;
  bool m_stopped = false;
};

std::shared_ptr<compilation> compilation::start(context& where, std::string ptx, module::options settings) {
  auto job = std::make_shared<compilation>(where, std::move(ptx), std::move(settings));
  pool::instance().add(job);
  return job;
}

void compilation::end_all(const context& where) noexcept {
  if (!forked()) pool::instance().end_all(&where);
}

void compilation::prepare() { pool::instance().prepare(); }

void compilation::run_unless_exiting(const context& where, const std::function<void()>& work) {
  pool::instance().run_unless_stopped(where, work);
}

unsigned compilation::most_threads() {
  // One processor is left to the program. Each thread can take some hundred megabytes.
  static const unsigned count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::clamp(CPU_COUNT(&allowed) - 1, 1, 8) : 8;
  }();
  return count;
}

bool compilation::wait_for(std::chrono::milliseconds time) const {
  std::unique_lock lock(pool::instance().mutex);
  return pool::instance().ended.wait_for(lock, time, [this] { return has_ended(); });
}

void compilation::finish_or_drop() {
  std::unique_lock lock(pool::instance().mutex);
  if (m_stage == stage::queued) m_stage = stage::ended;
  pool::instance().ended.wait(lock, [this] { return has_ended(); });
}

} // namespace falx::backends::cuda
