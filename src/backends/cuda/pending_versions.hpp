#pragma once

#include "backends/cuda/batch_permit.hpp"
#include "backends/cuda/compilation.hpp"
#include "backends/cuda/load_gate.hpp"
#include "backends/cuda/ticker.hpp"
#include "backends/cuda/trial.hpp"

#include <functional>
#include <list>
#include <mutex>

namespace falx::backends::cuda {

/// The versions of one GPU's kernels that are being compiled in the background, that wait to be loaded, or whose trial
/// waits for its times. No launch needs them: each only takes the place of slower code.
///
/// A load stops the GPU for about 0.1 ms. So a thread loads the versions while the program is doing something else, and
/// they count as ready for a launch to load only once they have waited some milliseconds for that.
///
/// Any thread may call any member.
class pending_versions {
public:
  using jobs = std::vector<std::shared_ptr<compilation>>;

  enum class state : std::uint8_t { nothing_to_do, under_way, ready };

  pending_versions(context& where, load_gate& gate, batch_permit& permit);
  ~pending_versions();

  /// It takes no lock, and writes nothing.
  bool any_pending() const { return m_any.load(std::memory_order_relaxed); }
  /// Whether the GPU has had few enough versions so far. That bounds the memory that they take.
  bool has_room() const { return m_total.load(std::memory_order_relaxed) < most_versions; }

  /// Starts the threads that later versions will need, so that no launch in a loop pays for that.
  void prepare();
  /// Once all the jobs have ended, `install` loads their code and puts it to use.
  void add(const void* owner, jobs started, std::function<void()> install);
  /// Decides a trial that has had its last turn, once that is possible.
  void add(const void* owner, trial& ending);
  /// Once this returns, none of the owner's installers runs, and none of its trials is used.
  void withdraw(const void* owner) noexcept;

  /// For a launch to call, with the context current.
  state present_state();
  /// Installs those that have been compiled. Call it through the load gate.
  void install_ready();
  /// Makes the state `nothing_to_do` for a while, because the GPU did not become idle. The while doubles each time.
  void postpone();

private:
  using clock = std::chrono::steady_clock;

  static constexpr unsigned most_versions = 4096;
  static constexpr std::chrono::milliseconds shortest_rest{100};
  static constexpr std::chrono::milliseconds longest_rest{60'000};

  struct version {
    bool has_ended_by(clock::time_point time) const;

    const void* owner;
    jobs started;
    std::function<void()> install;
  };

  /// Decides the trials that can be. Only versions that were compiled by that time count as ready.
  state poll(clock::time_point compiled_by);
  /// The caller holds the mutex.
  void note_change() { m_any = !m_versions.empty() || !m_trials.empty(); }
  bool loads_quietly() const;
  bool load_if_quiet();

  context& m_context;
  load_gate& m_gate;
  batch_permit& m_permit;
  std::atomic<bool> m_any = false;
  std::atomic<bool> m_has_seen_launch = false; ///< Since the last tick.
  std::atomic<bool> m_is_prepared = false;
  std::atomic<unsigned> m_total = 0;
  std::atomic<clock::time_point> m_rest_end{};
  std::mutex m_mutex;
  std::list<version> m_versions;
  std::list<std::pair<const void*, trial*>> m_trials; ///< Each with its owner.
  std::chrono::milliseconds m_next_rest = shortest_rest;
  ticker m_ticker;
};

} // namespace falx::backends::cuda
