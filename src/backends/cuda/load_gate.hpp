#pragma once

// Keeps one GPU's module loads and kernel launches from overlapping.
//
// The driver's module load waits for every kernel that is running in the context, and meanwhile holds a lock that
// launches, events and allocations need. A kernel that waits for the program would then deadlock with it. So modules
// are loaded only while the GPU is idle, and the wait for that happens outside the driver.

#include "backends/common/backlog.hpp"
#include "backends/cuda/context.hpp"
#include "support/false_sharing.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace falx::backends::cuda {

using shared_stream = std::shared_ptr<CUstream_st>;

/// A deferred command that will load a module.
struct pending_load {
  void wait() const { commands->issue_until(position); }

  std::shared_ptr<backlog> commands;
  backlog::position position;
};

/// Serves one GPU, whose context must be current for the loads. Any thread may call any member. While no load is under
/// way, a launch writes only to its own stream's `entrance`, so launches on different streams do not contend.
class alignas(support::false_sharing_bytes) load_gate {
public:
  /// One stream's place at the gate.
  class alignas(support::false_sharing_bytes) entrance {
    friend load_gate;
    std::mutex m_launching;
    shared_stream m_watched; ///< Guarded by the gate's `m_entrances_mutex`.
  };

  /// Registers a stream. Pass the result to `leave` before the stream is destroyed.
  std::shared_ptr<entrance> join();
  void leave(const std::shared_ptr<entrance>& own) noexcept;
  /// Makes loads wait until `stream` is idle, or with null, stops that. A stream that the user may capture must not be
  /// watched, because a query invalidates the capture.
  void watch(entrance& own, shared_stream stream);
  /// Whether a load would see every stream but that one, which may be null, and so could not be held up inside the
  /// driver by those.
  bool watches_all_but(const entrance* own);

  /// Returns a lock to hold around a launch, so that no kernel starts between a load's check of the streams and its
  /// end. If a load is under way, this waits for it, or without `may_wait` returns a lock that owns nothing.
  std::unique_lock<std::mutex> admit_launch(entrance& own, bool may_wait);

  /// Notes that the backlog's last command will load a module. A kernel that is submitted later must not start before
  /// that command, since the load would wait for the kernel, and the kernel may be waiting for the command.
  void expect_load(std::shared_ptr<backlog> commands);
  /// Returns the latest such command, or nothing once it has reached the driver.
  std::optional<pending_load> pending();

  /// Calls `load` if the streams are idle and no other load is under way. Returns whether it did.
  bool try_load(const std::function<void()>& load);
  /// Waits for the streams and for other loads, and then calls `load`.
  void wait_and_load(const std::function<void()>& load);

private:
  class closure;

  std::vector<shared_stream> watched();
  bool all_idle();
  /// The caller holds `m_loading`.
  bool load_if_idle(const std::function<void()>& load);

  std::atomic<bool> m_closed = false; ///< Written only under `m_loading`.
  std::atomic<bool> m_has_pending = false;
  std::mutex m_loading;
  std::mutex m_entrances_mutex;
  std::vector<std::shared_ptr<entrance>> m_entrances;
  std::mutex m_pending_mutex;
  std::optional<pending_load> m_pending;
};

} // namespace falx::backends::cuda
