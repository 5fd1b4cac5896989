#pragma once

// Gives the driver a burst of short launches in batches, as CUDA graphs.
//
// A launch costs the host about 4 µs in the driver, where a small kernel takes the GPU under 2 µs. Rewriting a node of
// a graph costs 0.4 µs. So once a few launches have come in quick succession, the next ones are collected. They go to
// the driver when the batch is full, before anything else uses the stream, or within about 0.1 ms if nothing more
// comes.

#include "backends/cuda/batch_permit.hpp"
#include "backends/cuda/kernel_chain.hpp"
#include "backends/cuda/load_gate.hpp"
#include "backends/cuda/ticker.hpp"

namespace falx::backends::cuda {

/// Serves one stream. The lock of the stream's entrance at the load gate guards it, so hold that around `launch`,
/// `flush` and `break_chain`. The failure of a collected launch goes to the stream's backlog.
class batching_launcher final : public launcher {
public:
  struct surroundings {
    context& where;
    batch_permit& permit;
    load_gate& gate;
    load_gate::entrance& entrance;
    backlog& failures;
  };

  batching_launcher(CUstream stream, const selection::device_description& device, surroundings around);

  /// Launches that follow may be collected only if this was last set. They need the permit too.
  void allow_batches(bool allowed) { m_is_allowed = allowed; }
  void launch(const grid_launch& request) override;
  /// Gives the driver what has been collected, and ends the burst. The context must be current.
  void flush();
  /// Does the same on any thread, and takes the lock. Without `may_wait`, it returns false while a module is loading.
  bool try_flush(bool may_wait);
  /// Flushes, and ends the thread. It must be called before the surroundings are destroyed.
  void close();

private:
  using clock = std::chrono::steady_clock;

  static constexpr std::size_t largest_batch = 16;

  bool suits_batch(const grid_launch& request) const;
  void collect(const grid_launch& request);
  void issue_collected();
  bool try_prepare(kernel_chain& chain, std::span<const stored_launch> launches);
  void note_failure_of(const std::function<void()>& work);
  bool flush_if_overdue();

  surroundings m_around;
  bool m_is_allowed = false;
  bool m_has_failed = false; ///< The driver refused a graph, or the system a thread.
  std::array<stored_launch, largest_batch> m_collected;
  /// The longest comes first. What is left of a batch after these is launched one by one.
  std::array<kernel_chain, 3> m_chains{kernel_chain(largest_batch), kernel_chain(largest_batch / 2),
                                       kernel_chain(largest_batch / 4)};
  // Other threads use these without the lock. The count falls only once the launches have reached the driver.
  std::atomic<std::size_t> m_count = 0;
  std::atomic<std::uint64_t> m_burst_length = 0;
  std::atomic<clock::time_point> m_end_of_last_launch{};
  ticker m_ticker;
};

} // namespace falx::backends::cuda
