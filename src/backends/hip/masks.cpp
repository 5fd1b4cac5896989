#include "backends/hip/masks.hpp"

#include "selection/names.hpp"
#include "selection/text.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace falx::backends::hip {
namespace {

/// Slurm writes the last of these for a job that has no GPU.
bool means_none(std::string_view entry) {
  entry = support::trim(entry);
  return entry.empty() || entry == "-1" || entry == "NoDevFiles";
}

} // namespace

masks::masks(const environment& variables)
    : m_outer(read(variables, "ROCR_VISIBLE_DEVICES")), m_inner(read(variables, "HIP_VISIBLE_DEVICES")) {
  if (!m_inner) m_inner = read(variables, "CUDA_VISIBLE_DEVICES");
  read(variables, "HSA_OVERRIDE_GFX_VERSION");
}

std::optional<masks::mask> masks::read(const environment& variables, const char* name) {
  const char* const value = variables(name);
  if (value == nullptr) return {};
  m_in_force.push_back(fmt::format("{}={}", name, value));
  mask found{name};
  // The entries keep their spaces, as they do for HIP. A repeated one shows no further GPU.
  for (const auto part : std::views::split(std::string_view(value), ',')) {
    const std::string entry(part.begin(), part.end());
    if (std::ranges::count(found.entries, entry) == 0) found.entries.push_back(entry);
  }
  if (found.entries.empty()) found.entries.emplace_back();
  return found;
}

bool masks::ask_for_none() const {
  return (m_outer && means_none(m_outer->entries.front())) || (m_inner && means_none(m_inner->entries.front()));
}

std::string masks::entry_for(std::size_t ordinal) const {
  std::string entry = std::to_string(ordinal);
  for (const std::optional<mask>* each : {&m_inner, &m_outer}) {
    // An entry that is no number is a UUID, which means the same in both.
    const auto position = selection::whole_number(entry, 10);
    if (*each && position && *position < (*each)->entries.size()) entry = support::trim((*each)->entries[*position]);
  }
  return entry;
}

std::optional<selection::driver_problem> masks::shortfall(std::size_t shown) const {
  const std::optional<mask>& last = m_inner ? m_inner : m_outer;
  if (!last || shown >= last->entries.size() || ask_for_none() || means_none(last->entries[shown])) return {};
  std::string remedy = "write numbers from 0 or UUIDs, with commas between them, and with no spaces or quotes";
  if (last->name == "CUDA_VISIBLE_DEVICES")
    remedy = "HIP obeys it only while HIP_VISIBLE_DEVICES is unset, so set that to the AMD GPUs that you want";
  else if (m_inner && m_outer)
    remedy += "; its numbers count only the GPUs that ROCR_VISIBLE_DEVICES leaves";
  return selection::driver_problem{
      fmt::format("{} ends at \"{}\", which names no AMD GPU", last->name, selection::excerpt(last->entries[shown])),
      remedy, shown == 0};
}

} // namespace falx::backends::hip
