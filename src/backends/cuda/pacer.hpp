#pragma once

// Gives a GPU's pending versions the chance to be loaded and used.
//
// A program may submit a thousand launches in less time than one compile takes, and the driver cannot change a launch
// that it has been given. So while a version is being compiled or timed, a stream gives the driver only enough launches
// to keep the GPU busy. Once the version is ready, the stream lets its work end, since a load needs an idle GPU.

#include "backends/cuda/batching_launcher.hpp"
#include "backends/cuda/load_gate.hpp"
#include "backends/cuda/pending_versions.hpp"

namespace falx::backends::cuda {

/// Serves one stream, before each launch that finds any version pending. The context must be current.
class pacer {
public:
  pacer(pending_versions& versions, load_gate& gate, const load_gate::entrance& own, CUstream stream,
        batching_launcher& launches)
      : m_versions(versions), m_gate(gate), m_entrance(own), m_stream(stream), m_launches(launches) {}

  /// Returns whether the launch may go ahead, which without `may_wait` it may not if that would take long. Every wait
  /// has a limit, after which the versions are postponed, so a kernel that waits for a later launch is only delayed.
  bool try_admit(bool may_wait);
  /// For a stream that may not hold launches back: loads the versions that are ready, if the GPU happens to be idle.
  void upgrade_if_idle();

private:
  static constexpr unsigned smallest_batch = 2;

  bool has_room();
  bool try_install();

  pending_versions& m_versions;
  load_gate& m_gate;
  const load_gate::entrance& m_entrance;
  CUstream m_stream;
  batching_launcher& m_launches;
  /// Launches go to the driver in batches. A new one may start once the one before the latest has ended.
  owned_event m_start_of_batch;
  unsigned m_batch_size = smallest_batch;
  unsigned m_in_batch = 0;
  bool m_was_held = false;
  unsigned m_busy_launches = 0;
};

} // namespace falx::backends::cuda
