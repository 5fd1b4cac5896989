#include "backends/cuda/trial.hpp"

#include "backends/cuda/calls.hpp"

#include <algorithm>
#include <cmath>

namespace falx::backends::cuda {
namespace {

constexpr std::size_t rounds = 3;
// A version must beat the favourite by this share, and by the jitter of a launch as well.
constexpr float least_gain = 0.02F;
constexpr float jitter_microseconds = 1;

float shortest_time(version_kind version, std::span<const timing> timings) {
  float shortest = INFINITY;
  for (const timing& each : timings)
    if (each.version == version) shortest = std::min(shortest, each.microseconds);
  return shortest;
}

} // namespace

version_kind fastest(version_kind favourite, std::span<const timing> timings, bool may_coarsen) {
  timing best{favourite, shortest_time(favourite, timings) * (1 - least_gain) - jitter_microseconds};
  for (const timing& each : timings)
    if (each.microseconds < best.microseconds && (may_coarsen || each.version != version_kind::coarsened)) best = each;
  return best.version;
}

trial::trial(std::vector<version_kind> entrants, std::uint64_t blocks)
    : m_entrants(std::move(entrants)), m_blocks(blocks), m_winners{m_entrants[0], m_entrants[0]},
      m_turns_left(m_entrants.size() > 1 ? rounds * m_entrants.size() : 0) {}

std::optional<trial::turn> trial::take_turn() {
  std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock.owns_lock() || m_turns_left == 0) return {};
  const std::size_t count = m_entrants.size();
  const std::size_t number = rounds * count - m_turns_left;
  // Each round starts with another entrant, so that none keeps meeting the same step of a cycle in the program's work.
  if (number == m_launches.size())
    m_launches.push_back({m_entrants[(number + number / count) % count], make_event(true), make_event(true)});
  const timed_launch& next = m_launches.back();
  return turn{next.version, next.start.get(), next.end.get(), std::move(lock)};
}

bool trial::end_turn(turn /*taken*/) { return --m_turns_left == 0; }

bool trial::try_decide() noexcept try {
  const relaxed_capture_scope relaxed;
  const std::scoped_lock lock(m_mutex);
  const auto has_ended = [](const timed_launch& each) { return calls::has_finished(each.end.get()); };
  if (!std::all_of(m_launches.rbegin(), m_launches.rend(), has_ended)) return false;
  std::vector<timing> timings;
  for (const auto& [version, start, end] : m_launches)
    timings.push_back({version, 1000 * calls::milliseconds_between(start.get(), end.get())});
  for (const bool may_coarsen : {false, true}) m_winners[may_coarsen] = fastest(m_entrants[0], timings, may_coarsen);
  m_launches.clear();
  return true;
} catch (const std::exception&) {
  // The favourite stays. If the GPU has failed, the next launch or wait reports that.
  return true;
}

} // namespace falx::backends::cuda
