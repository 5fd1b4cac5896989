#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace falx::backends::cuda {

/// Calls a function at intervals on a thread of its own, for a while after each `wake`. The thread starts at the first
/// of those, and sleeps between them. Any thread may call `wake`.
class ticker {
public:
  struct schedule {
    const char* thread_name;
    std::chrono::microseconds period;
    unsigned most_ticks; ///< After one `wake`.
  };

  /// `tick` returns whether it wants to be called again, and must not throw.
  ticker(schedule times, std::function<bool()> tick);
  ticker(const ticker&) = delete;
  ~ticker();

  /// Returns false if no tick will follow, because it has been stopped or the system has no thread to spare.
  bool wake();
  /// Waits for a tick that is under way. No other follows.
  void stop() noexcept;

private:
  struct state;
  std::unique_ptr<state> m_state;
};

} // namespace falx::backends::cuda
