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
  explicit doorbell(unsigned seats) : seats_(seats) {}

  bool anyone_asleep() const { return sleepers_.load() != 0 || deputy_.load() == state::asleep; }

  /// Sees that some thread will come for a command that is ready to start.
  void ring_for_one();
  /// Wakes the deputy, and the workers of the first `count` seats.
  void ring_for_seats(unsigned count);

  void set_busy(unsigned seat) { seats_[seat].now.store(state::busy); }
  void set_searching(unsigned seat) { seats_[seat].now.store(state::searching, std::memory_order_release); }

  template <typename Predicate> void sleep_unless(unsigned seat, Predicate has_work) {
    ++sleepers_;
    sleep(seats_[seat].now, [&] {
      if (has_work()) wake(seats_[seat]);
    });
  }

  template <typename Predicate> void park_deputy_unless(Predicate has_work) {
    sleep(deputy_, [&] {
      if (has_work()) deputy_.store(state::searching);
    });
  }

  /// For the child of a fork, which has none of the threads.
  void reset();

private:
  enum class state : std::uint32_t { busy, searching, asleep };
  struct alignas(cache_line) seat_state {
    std::atomic<state> now{state::busy};
  };

  template <typename Function> static void sleep(std::atomic<state>& word, Function look_once_more) {
    word.store(state::asleep);
    look_once_more();
    while (word.load() == state::asleep) sleep_while(word, state::asleep);
  }

  static bool wake(std::atomic<state>& word);
  bool wake(seat_state& seat);

  std::vector<seat_state> seats_;
  std::atomic<unsigned> sleepers_{0};
  std::atomic<state> deputy_{state::busy};
};

} // namespace falx::backends::host
