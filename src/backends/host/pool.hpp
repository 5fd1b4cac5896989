#pragma once

#include "backends/host/channel.hpp"
#include "backends/host/resources.hpp"

#include <deque>

namespace falx::backends::host {

/// The threads of one device. It has a slot for each compute unit, and a worker thread in each slot.
///
/// The pool of the whole CPU keeps slot 0 for external threads. Those are the program's own threads, which run their
/// stream's commands while they wait for them. So a launch and its wait need no other thread, and no core has two. A
/// standby thread polls from time to time, and takes slot 0 while there is work and no external thread.
///
/// Pools are never destroyed, which keeps them safe to use while the program exits.
class pool {
public:
  pool(core_set cores, bool takes_external_threads);

  bool matches(const core_set& cores, bool takes_external_threads) const {
    return cores == cores_ && takes_external_threads == takes_external_threads_;
  }

  channel& open_channel();
  /// Lets a later stream reuse the channel. The commands that are in it still run.
  void close_channel(channel& closed);

  /// Call before each push. Throws if a thread cannot be created.
  void start() {
    if (!started_.load(std::memory_order_acquire)) start_threads();
  }

  /// Call after each push. The threads search only the listed channels, so that idle streams cost them nothing.
  void list(channel& pushed_to) {
    if (auto& node = static_cast<channel_node&>(pushed_to); !node.listed.load()) link(node);
  }

  /// Waits for a position in one of this pool's channels. The caller may run commands meanwhile, but only those that
  /// the position depends on.
  void wait(position target);

  /// Returns the present end of each channel. The caller holds `slow_path_mutex`.
  std::vector<position> ends();
  /// Resets the pool in the child of a fork. The threads start again when they are next needed.
  void forget_threads();

private:
  struct channel_node : channel {
    using channel::channel;
    /// Written under `slow_path_mutex`. A node that leaves the list keeps it, so that a thread which is visiting that
    /// node can go on.
    std::atomic<channel_node*> next{nullptr};
    std::atomic<bool> listed{false};
    std::uint64_t unstarted = UINT64_MAX; ///< The command that the standby thread last found ready to start.
  };

  /// The memory on which one external thread runs kernels.
  struct alignas(cache_line) external_context {
    std::atomic<bool> taken{false};
    guarded_pages stack;
    guarded_pages scratch;
  };

  /// Tries each listed channel, beginning with the one that follows `after`.
  template <typename Predicate> channel_node* find_channel(Predicate accepts, channel_node* after = nullptr) const;

  void link(channel_node& node);
  /// Takes the drained channels off the list, if it has more than a few.
  void shorten_list();

  void start_threads();
  [[noreturn]] void run_worker(unsigned slot);
  [[noreturn]] void run_standby();
  void serve_slot_zero(guarded_pages& scratch);
  void serve_neglected(guarded_pages& scratch);

  external_context* take_context();
  bool has_external_thread() const;
  void help(position target, external_context& context);

  const core_set cores_;
  const bool takes_external_threads_;
  const float_mode float_mode_ = kernel_float_mode();
  std::atomic<channel_node*> first_listed_{nullptr};
  std::atomic<std::size_t> listed_count_{0};
  // Under `slow_path_mutex`.
  std::deque<channel_node> channels_;
  std::vector<channel_node*> closed_;
  std::atomic<bool> started_{false};
  unsigned thread_count_ = 0; ///< Under `slow_path_mutex`.
  doorbell bell_;
  std::atomic<bool> visited_{false}; ///< Whether an external thread has helped since the last poll.
  std::array<external_context, 8> contexts_;
};

} // namespace falx::backends::host
