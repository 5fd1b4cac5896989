#pragma once

// Compiles PTX on background threads, which all GPUs share. When nothing is waiting, all but one of them end.
// When the process exits, it drops the compilations that have not started, and waits for the others.

#include "backends/cuda/module.hpp"

#include <chrono>
#include <functional>

namespace falx::backends::cuda {

/// One that nobody holds any more is not started. Any thread may call any member.
class compilation {
public:
  /// Queues it behind those that were started earlier.
  static std::shared_ptr<compilation> start(context& where, std::string ptx, module::options settings);
  /// Drops the context's compilations that have not started, and waits for the others.
  static void end_all(const context& where) noexcept;
  /// Makes sure that a thread is ready, so that `start` need not make one. That takes 0.1 ms.
  static void prepare();
  /// Calls `work` on this thread as if it were one of the context's compilations, so that the process's exit waits for
  /// it. Does nothing once that exit has begun. `work` must not throw.
  static void run_unless_exiting(const context& where, const std::function<void()>& work);
  /// How many may run at once.
  static unsigned most_threads();

  compilation(context& where, std::string ptx, module::options settings)
      : m_context(where), m_ptx(std::move(ptx)), m_settings(std::move(settings)) {}

  std::string_view ptx() const { return m_ptx; }
  bool has_ended() const { return m_stage.load(std::memory_order_acquire) == stage::ended; }
  /// Only once it has ended.
  std::chrono::steady_clock::time_point end_time() const { return m_end_time; }
  /// Returns whether it has ended.
  bool wait_for(std::chrono::milliseconds time) const;
  /// Waits for its end if it has started, and otherwise drops it.
  void finish_or_drop();
  /// Once it has ended, returns its code, or null if it failed or was dropped.
  const std::shared_ptr<compiled_ptx>& result() const { return m_result; }

private:
  class pool;
  enum class stage : std::uint8_t { queued, running, ended };

  context& m_context;
  std::string m_ptx;
  module::options m_settings;
  std::shared_ptr<compiled_ptx> m_result;
  std::chrono::steady_clock::time_point m_end_time;
  std::atomic<stage> m_stage = stage::queued; ///< Written under the pool's lock.
};

} // namespace falx::backends::cuda
