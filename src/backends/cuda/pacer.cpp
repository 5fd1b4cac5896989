#include "backends/cuda/pacer.hpp"

#include "backends/cuda/calls.hpp"

#include <thread>

namespace falx::backends::cuda {
namespace {

using namespace std::chrono_literals;
using state = pending_versions::state;

// How long a launch is held: on the submitting thread, for its own stream's work, and then for that of other streams.
// Only the last can leave the GPU with less to do.
constexpr std::chrono::microseconds inline_patience = 100us;
constexpr std::chrono::microseconds own_patience = 1s;
constexpr std::chrono::microseconds others_patience = 20ms;
/// A wait spins for this long, since a sleep would outlast short kernels.
constexpr std::chrono::microseconds longest_spin = 1ms;

constexpr unsigned largest_batch = 64;
constexpr unsigned most_busy_launches = 256;

} // namespace

bool pacer::has_room() {
  if (m_in_batch == m_batch_size) {
    const bool is_first = m_start_of_batch == nullptr;
    if (!is_first && !calls::has_finished(m_start_of_batch.get())) {
      m_was_held = true;
      return false;
    }
    // A GPU that keeps up could run out of work.
    if (!is_first && !m_was_held) m_batch_size = std::min(2 * m_batch_size, largest_batch);
    if (is_first) m_start_of_batch = make_event(false);
    m_launches.try_flush(false);
    calls::record(m_start_of_batch.get(), m_stream);
    m_in_batch = 0;
    m_was_held = false;
  }
  ++m_in_batch;
  return true;
}

bool pacer::try_install() {
  if (!m_gate.try_load([this] { m_versions.install_ready(); })) return false;
  m_batch_size = smallest_batch;
  m_in_batch = m_busy_launches = 0;
  return true;
}

bool pacer::try_admit(bool may_wait) {
  const auto start = std::chrono::steady_clock::now();
  auto deadline = start + (may_wait ? own_patience : inline_patience);
  for (;;) {
    const state now = m_versions.present_state();
    if (now == state::nothing_to_do) return true;
    if (!m_gate.watches_all_but(&m_entrance)) break;
    const relaxed_capture_scope relaxed;
    if (now == state::under_way && has_room()) return true;
    const auto time = std::chrono::steady_clock::now();
    if (now == state::ready && m_launches.try_flush(false) && is_idle(m_stream)) {
      if (try_install()) return true;
      deadline = std::min(deadline, time + others_patience);
    }
    if (time > deadline && !may_wait) return false;
    if (time > deadline) break;
    time < start + longest_spin ? std::this_thread::yield() : std::this_thread::sleep_for(50us);
  }
  m_versions.postpone();
  return true;
}

void pacer::upgrade_if_idle() {
  if (m_versions.present_state() != state::ready) return;
  const relaxed_capture_scope relaxed;
  if (m_gate.watches_all_but(&m_entrance) && is_idle(m_stream) && try_install()) return;
  if (++m_busy_launches % most_busy_launches == 0) m_versions.postpone();
}

} // namespace falx::backends::cuda
