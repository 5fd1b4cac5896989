#include "backends/cuda/argument_history.hpp"

namespace falx::backends::cuda {

std::optional<launch_constants> argument_history::note(std::span<const image::launch_value> candidates,
                                                       const launch_inputs& launch, unsigned evidence) {
  m_fruitless_launches = std::min(m_fruitless_launches + 1, many_launches);
  if (std::ranges::any_of(m_chosen, [&](const launch_constants& each) { return each.match(launch); })) return {};

  std::optional<launch_constants> result;
  const auto seen = std::ranges::find_if(m_recent, [&](const combination& each) { return each.values.match(launch); });
  if (seen == m_recent.end())
    result = note_new({candidates, launch}, evidence);
  else if (++seen->launches >= evidence)
    result = seen->values;
  if (!result) return {};
  m_chosen.push_back(*result);
  m_sharing = m_fruitless_launches = 0;
  return result;
}

std::optional<launch_constants> argument_history::note_new(launch_constants values, unsigned evidence) {
  m_common.keep_common(values);
  if (m_sharing == 0 || m_common.empty()) {
    m_common = values;
    m_sharing = 0;
  }
  if (m_recent.size() == remembered) m_recent.erase(m_recent.begin());
  m_recent.push_back({std::move(values), 1});
  // A cycle that fits in the list stops bringing new combinations before this.
  return ++m_sharing > remembered + evidence ? std::optional(m_common) : std::nullopt;
}

} // namespace falx::backends::cuda
