#pragma once

#include "backends/host/waiting.hpp"

#include <vector>

namespace falx::backends::host {

/// Knows which of a pool's threads sleep, and wakes them. Ringing costs two loads while all are awake.
///
/// No work is missed, because each side writes before it reads, in sequentially consistent order: one publishes work
/// and then looks for sleepers; the other says that it sleeps, or is busy, and then looks for work.
class alignas(cache_line) doorbell {
public:
  explicit doorbell(unsigned slots) : slots_(slots) {}

  bool anyone_asleep() const { return sleepers_.load() != 0 || standby_.load() == state::asleep; }

  /// Makes sure that some thread will pick up a command that is ready to start.
  void ring_for_one();
  /// Wakes the standby thread, and the workers of the first `count` slots.
  void ring_for_slots(unsigned count);

  void set_busy(unsigned slot) { slots_[slot].now.store(state::busy); }
  void set_searching(unsigned slot) { slots_[slot].now.store(state::searching, std::memory_order_release); }

  template <typename Predicate> void sleep_unless(unsigned slot, Predicate has_work) {
    ++sleepers_;
    sleep(slots_[slot].now, [&] {
      if (has_work()) wake(slots_[slot]);
    });
  }

  template <typename Predicate> void park_standby_unless(Predicate has_work) {
    sleep(standby_, [&] {
      if (has_work()) standby_.store(state::searching);
    });
  }

  /// Forgets all sleepers, for the child of a fork, which has none of the threads.
  void reset();

private:
  enum class state : std::uint32_t { busy, searching, asleep };
  struct alignas(cache_line) slot_state {
    std::atomic<state> now{state::busy};
  };

  template <typename Function> static void sleep(std::atomic<state>& word, Function look_once_more) {
    word.store(state::asleep);
    look_once_more();
    while (word.load() == state::asleep) sleep_while(word, state::asleep);
  }

  static bool wake(std::atomic<state>& word);
  bool wake(slot_state& slot);

  std::vector<slot_state> slots_;
  std::atomic<unsigned> sleepers_{0};
  std::atomic<state> standby_{state::busy};
};

} // namespace falx::backends::host
