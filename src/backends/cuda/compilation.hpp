#pragma once

// Compiles PTX on background threads, which all GPUs share. A thread ends as soon as nothing is waiting. When the
// process exits, it drops the compilations that have not started, and waits for the others.

#include "backends/cuda/module.hpp"

#include <chrono>

namespace falx::backends::cuda {

/// One that nobody holds any more is not started. Any thread may call any member.
class compilation {
public:
  /// Queues it behind those that were started earlier.
  static std::shared_ptr<compilation> start(context& where, std::string ptx, module::options settings);
  /// Drops the context's compilations that have not started, and waits for the others.
  static void end_all(const context& where) noexcept;
  /// How many may run at once.
  static unsigned most_threads();

  compilation(context& where, std::string ptx, module::options settings)
      : m_context(where), m_ptx(std::move(ptx)), m_settings(std::move(settings)) {}

  std::string_view ptx() const { return m_ptx; }
  bool has_ended() const { return m_stage.load(std::memory_order_acquire) == stage::ended; }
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
  std::atomic<stage> m_stage = stage::queued; ///< Written under the pool's lock.
};

} // namespace falx::backends::cuda
