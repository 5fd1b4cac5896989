#include "backends/cuda/ticker.hpp"

#include "backends/cuda/driver.hpp"

#include <pthread.h>

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace falx::backends::cuda {

struct ticker::state {
  void serve() {
    pthread_setname_np(pthread_self(), times.thread_name);
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return is_stopped || ticks_left != 0; });
      if (changed.wait_for(lock, times.period, [this] { return is_stopped; })) return;
      const unsigned left = --ticks_left;
      lock.unlock();
      const bool wants_more = tick();
      lock.lock();
      // A `wake` during the tick outweighs its answer.
      if (!wants_more && ticks_left == left) ticks_left = 0;
    }
  }

  schedule times;
  std::function<bool()> tick;
  std::mutex mutex;
  std::condition_variable changed;
  unsigned ticks_left = 0;
  bool is_stopped = false;
  std::thread thread;
};

ticker::ticker(schedule times, std::function<bool()> tick) : m_state(std::make_unique<state>(times, std::move(tick))) {}

ticker::~ticker() {
  stop();
  // The child of a fork has no thread to join, and the parent's may have held the lock.
  if (forked()) static_cast<void>(new auto(std::move(m_state)));
}

bool ticker::wake() try {
  std::unique_lock lock(m_state->mutex);
  if (m_state->is_stopped) return false;
  if (!m_state->thread.joinable()) m_state->thread = std::thread(&state::serve, m_state.get());
  const bool sleeps = std::exchange(m_state->ticks_left, m_state->times.most_ticks) == 0;
  lock.unlock();
  if (sleeps) m_state->changed.notify_one();
  return true;
} catch (const std::system_error&) {
  return false;
}

void ticker::stop() noexcept {
  if (forked()) return;
  std::unique_lock lock(m_state->mutex);
  m_state->is_stopped = true;
  lock.unlock();
  m_state->changed.notify_one();
  if (m_state->thread.joinable()) m_state->thread.join();
}

} // namespace falx::backends::cuda
