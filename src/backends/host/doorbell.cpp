#include "backends/host/doorbell.hpp"

namespace falx::backends::host {

void doorbell::ring_for_one() {
  wake(standby_);
  if (sleepers_.load() == 0) return;
  for (const slot_state& slot : slots_)
    if (slot.now.load() == state::searching) return;
  for (slot_state& slot : slots_)
    if (wake(slot)) return;
}

void doorbell::ring_for_slots(unsigned count) {
  wake(standby_);
  for (unsigned slot = 0; slot < count && slot < slots_.size() && sleepers_.load() != 0; ++slot) wake(slots_[slot]);
}

void doorbell::reset() {
  for (slot_state& slot : slots_) slot.now = state::busy;
  sleepers_ = 0;
  standby_ = state::busy;
}

bool doorbell::wake(std::atomic<state>& word) {
  state expected = state::asleep;
  if (word.load() != expected || !word.compare_exchange_strong(expected, state::searching)) return false;
  wake_sleepers(word);
  return true;
}

bool doorbell::wake(slot_state& slot) {
  if (!wake(slot.now)) return false;
  --sleepers_;
  return true;
}

} // namespace falx::backends::host
