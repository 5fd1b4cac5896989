#pragma once

#include "backends/host/channel.hpp"
#include "backends/host/resources.hpp"

#include <deque>

namespace falx::backends::host {

/// The threads of one device: a seat for each compute unit.
///
/// A pool of the whole CPU keeps seat 0 for guests: the program's own threads, which run their stream's commands while
/// they wait for them. So a launch and its wait need no other thread, and no core has two. A deputy thread looks in
/// from time to time, and takes that seat while there is work and no guest.
///
/// Pools are never destroyed, which keeps them safe to use while the program exits.
class pool {
public:
  pool(core_set cores, bool takes_guests);

  bool matches(const core_set& cores, bool takes_guests) const {
    return cores == cores_ && takes_guests == takes_guests_;
  }

  channel& open_channel();
  /// Its commands still run.
  void close_channel(channel& closed);

  /// Call before each push. Throws where a thread cannot be made.
  void start() {
    if (!started_.load(std::memory_order_acquire)) start_threads();
  }

  /// Call after each push. The threads search only the listed channels, so that idle streams cost them nothing.
  void list(channel& pushed_to) {
    if (auto& node = static_cast<channel_node&>(pushed_to); !node.listed.load()) link(node);
  }

  /// For a position in one of this pool's channels. Runs no command that the position does not depend on.
  void wait(position target);

  /// Where each channel ends now. The caller holds `slow_path_mutex`.
  std::vector<position> ends();
  /// For the child of a fork. The threads start again when they are next needed.
  void forget_threads();

private:
  struct channel_node : channel {
    using channel::channel;
    /// Written under `slow_path_mutex`. A node that leaves the list keeps it, so a thread that stands there can go on.
    std::atomic<channel_node*> next{nullptr};
    std::atomic<bool> listed{false};
    std::uint64_t unstarted = UINT64_MAX; ///< The deputy's note of a command that it found ready.
  };

  struct alignas(cache_line) guest_desk {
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
  [[noreturn]] void run_worker(unsigned seat);
  [[noreturn]] void run_deputy();
  void stand_in(guarded_pages& scratch);
  void serve_neglected(guarded_pages& scratch);

  guest_desk* take_desk();
  bool has_guest() const;
  void help(position target, guest_desk& desk);

  const core_set cores_;
  const bool takes_guests_;
  const float_mode float_mode_ = kernel_float_mode();
  std::atomic<channel_node*> first_listed_{nullptr};
  std::atomic<std::size_t> listed_count_{0};
  // Under `slow_path_mutex`.
  std::deque<channel_node> channels_;
  std::vector<channel_node*> closed_;
  std::atomic<bool> started_{false};
  unsigned thread_count_ = 0; ///< Under `slow_path_mutex`.
  doorbell bell_;
  std::atomic<bool> visited_{false}; ///< Whether a guest has come since the deputy last looked.
  std::array<guest_desk, 8> desks_;
};

} // namespace falx::backends::host
