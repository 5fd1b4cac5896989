#include "selection/program.hpp"

#include "selection/code_choice.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

bool built_alike(const image::kernel& left, const image::kernel& right) {
  return std::ranges::equal(left.codes, right.codes, [](const image::code& a, const image::code& b) {
    return a.target == b.target && a.level == b.level && a.isa_version == b.isa_version &&
           a.architectures == b.architectures;
  });
}

} // namespace

void program::add(const image::kernel& kernel) {
  if (kernel.unfinished || kernel.codes.empty()) return;
  ++m_kernel_count;
  for (build& known : m_builds)
    if (built_alike(known.example, kernel)) {
      ++known.count;
      return;
    }
  m_builds.push_back({kernel, 1});
}

std::size_t program::runnable_on(const device_description& device) const {
  std::size_t count = 0;
  for (const build& known : m_builds)
    if (best_code(known.example, device) != nullptr) count += known.count;
  return count;
}

coverage program::coverage_on(const device_description& device) const {
  const std::size_t count = runnable_on(device);
  if (count == m_kernel_count) return coverage::all;
  return count == 0 ? coverage::none : coverage::some;
}

std::string program::shortfall_on(const device_description& device) const {
  const auto missing =
      std::ranges::find_if(m_builds, [&](const build& known) { return best_code(known.example, device) == nullptr; });
  if (missing == m_builds.end()) return {};
  const image::kernel& example = missing->example;
  const std::size_t count = runnable_on(device);
  if (count == 0 && m_builds.size() == 1 && example.omissions.empty())
    return "the program " + why_no_code(example, device);
  return fmt::format("it can run {} of the program's {} kernels; {} {}", count, m_kernel_count, excerpt(example.name),
                     why_no_code(example, device));
}

std::string program::summary(const registry& known) const {
  if (m_kernel_count == 0) return "no kernels, so it rules out no device";
  std::vector<std::string> targets;
  for (const build& each : m_builds)
    for (const image::code& code : each.example.codes) {
      const image::target_descriptor& described = known.target(code.target);
      std::string target(described.name);
      if (described.summary_lists_levels) target += fmt::format(" ({})", described.level_name(code.level));
      if (std::ranges::find(targets, target) == targets.end()) targets.push_back(std::move(target));
    }
  return fmt::format("{} kernel{}, built for {}", m_kernel_count, m_kernel_count == 1 ? "" : "s", join(targets, ", "));
}

} // namespace falx::selection
