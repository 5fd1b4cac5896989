#include "backends/host/doorbell.hpp"

namespace falx::backends::host {

void doorbell::ring_for_one() {
  wake(deputy_);
  if (sleepers_.load() == 0) return;
  for (const seat_state& seat : seats_)
    if (seat.now.load() == state::searching) return;
  for (seat_state& seat : seats_)
    if (wake(seat)) return;
}

void doorbell::ring_for_seats(unsigned count) {
  wake(deputy_);
  for (unsigned seat = 0; seat < count && seat < seats_.size() && sleepers_.load() != 0; ++seat) wake(seats_[seat]);
}

void doorbell::reset() {
  for (seat_state& seat : seats_) seat.now = state::busy;
  sleepers_ = 0;
  deputy_ = state::busy;
}

bool doorbell::wake(std::atomic<state>& word) {
  state expected = state::asleep;
  if (word.load() != expected || !word.compare_exchange_strong(expected, state::searching)) return false;
  wake_sleepers(word);
  return true;
}

bool doorbell::wake(seat_state& seat) {
  if (!wake(seat.now)) return false;
  --sleepers_;
  return true;
}

} // namespace falx::backends::host
