#include "backends/cuda/pending_versions.hpp"

#include "support/optimisations.hpp"

#include <sycl/exception.hpp>

#include <algorithm>

namespace falx::backends::cuda {
namespace {

using namespace std::chrono_literals;

/// The program counts as doing something else if a whole period passes without a launch.
constexpr ticker::schedule ticks{"falx-versions", 1ms, 5000};
/// After launches have kept coming for this long, a load adds only a few percent to their time.
constexpr std::chrono::milliseconds wait_for_quiet = 4ms;

} // namespace

pending_versions::pending_versions(context& where, load_gate& gate, batch_permit& permit)
    : m_context(where), m_gate(gate), m_permit(permit), m_ticker(ticks, [this] { return load_if_quiet(); }) {}

pending_versions::~pending_versions() {
  m_ticker.stop();
  compilation::end_all(m_context);
}

bool pending_versions::version::has_ended_by(clock::time_point time) const {
  return std::ranges::all_of(started, [time](const auto& job) { return job->has_ended() && job->end_time() <= time; });
}

void pending_versions::prepare() {
  if (m_is_prepared.exchange(true)) return;
  compilation::prepare();
  if (loads_quietly()) m_ticker.wake();
}

void pending_versions::add(const void* owner, jobs started, std::function<void()> install) {
  std::unique_lock lock(m_mutex);
  m_total += started.size();
  m_versions.push_back({owner, std::move(started), std::move(install)});
  m_any = m_has_seen_launch = true;
  lock.unlock();
  if (loads_quietly()) m_ticker.wake();
}

void pending_versions::add(const void* owner, trial& ending) {
  const std::scoped_lock lock(m_mutex);
  m_trials.emplace_back(owner, &ending);
  m_any = true;
}

void pending_versions::withdraw(const void* owner) noexcept {
  if (forked()) return;
  const std::scoped_lock lock(m_mutex);
  m_versions.remove_if([owner](const version& each) { return each.owner == owner; });
  m_trials.remove_if([owner](const auto& each) { return each.first == owner; });
  note_change();
}

pending_versions::state pending_versions::present_state() {
  m_has_seen_launch.store(true, std::memory_order_relaxed);
  const clock::time_point now = clock::now();
  if (now < m_rest_end.load(std::memory_order_relaxed)) return state::nothing_to_do;
  return poll(loads_quietly() ? now - wait_for_quiet : now);
}

pending_versions::state pending_versions::poll(clock::time_point compiled_by) {
  const std::scoped_lock lock(m_mutex);
  if (m_trials.remove_if([](const auto& each) { return each.second->try_decide(); }) != 0) note_change();
  if (!m_any) return state::nothing_to_do;
  const bool ready =
      std::ranges::any_of(m_versions, [&](const version& each) { return each.has_ended_by(compiled_by); });
  return ready ? state::ready : state::under_way;
}

bool pending_versions::loads_quietly() const { return enabled(support::optimisation::quiet_loads) && m_permit.holds(); }

bool pending_versions::load_if_quiet() {
  if (!any_pending()) return false;
  if (m_has_seen_launch.exchange(false)) return true;
  bool goes_on = false;
  compilation::run_unless_exiting(m_context, [&] {
    try {
      const context_scope scope(m_context);
      if (!m_permit.renew() || !m_gate.watches_all_but(nullptr)) return;
      if (poll(clock::now()) == state::ready) m_gate.try_load([this] { install_ready(); });
      goes_on = true;
    } catch (const std::exception&) {
      // If the GPU has failed, the program's next call reports that.
    }
  });
  return goes_on;
}

void pending_versions::install_ready() {
  const std::scoped_lock lock(m_mutex);
  m_versions.remove_if([](const version& each) {
    if (!each.has_ended_by(clock::time_point::max())) return false;
    try {
      each.install();
    } catch (const sycl::exception&) {
      // The kernel keeps the code that it has. If the GPU has failed, the launch that follows reports that.
    }
    return true;
  });
  note_change();
  m_next_rest = shortest_rest;
}

void pending_versions::postpone() {
  const std::scoped_lock lock(m_mutex);
  // Several streams may give up at about the same time.
  if (clock::now() < m_rest_end.load()) return;
  m_rest_end = clock::now() + m_next_rest;
  m_next_rest = std::min(2 * m_next_rest, longest_rest);
}

} // namespace falx::backends::cuda
