#include "backends/cuda/ptx_template.hpp"

#include "backends/cuda/block_coarsening.hpp"
#include "backends/cuda/constant_division.hpp"
#include "errors/fail.hpp"
#include "image/patcher.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"

namespace falx::backends::cuda {
namespace {

using image::patch_kind;

/// In bytes of PTX. The driver takes seconds to compile more, and a process waits for that when it exits.
constexpr std::size_t largest_refined_module = 1 << 20;

} // namespace

ptx_template::ptx_template(std::string_view text, std::vector<image::patch_site> sites, const kernel_source& source,
                           const selection::device_description& device)
    : m_text(text), m_symbol(source.code.symbol), m_sites(std::move(sites)), m_multiprocessors(device.compute_units),
      m_dimensions(source.kernel.dimensions), m_flags(image::ptx_flags::decode(source.code.flags)),
      m_takes_bounds(enabled(support::optimisation::launch_bounds) && has(patch_kind::launch_bounds)),
      m_level(source.code.level), m_isa_version(source.code.isa_version) {
  if (enabled(support::optimisation::launch_constants)) m_constants = values_of(m_sites, patch_kind::launch_constant);
  if (enabled(support::optimisation::stable_arguments) && text.size() <= largest_refined_module) {
    m_candidates = values_of(m_sites, patch_kind::stable_argument);
    m_can_coarsen_blocks = enabled(support::optimisation::block_coarsening) && has(patch_kind::block_start);
  }
  if (has(patch_kind::grid_dependency_wait) && allows_dependent_launch(device)) {
    m_dependence = has(patch_kind::grid_dependency_trigger) ? dependent_launch::triggers : dependent_launch::waits;
    m_level = std::max(m_level, dependent_launch_level);
    m_isa_version = std::max(m_isa_version, dependent_launch_isa_version);
  }
  // Nothing tells which version the user's instructions need. So they get the driver's, as under the matching toolkit.
  if (m_flags.has_inline_ptx)
    m_isa_version = std::max(m_isa_version, std::min(device.isa_version, image::ptx_newest_isa_version));
}

bool ptx_template::has(patch_kind kind) const {
  return std::ranges::find(m_sites, kind, &image::patch_site::kind) != m_sites.end();
}

std::string ptx_template::fill(const version& wanted) const try {
  const launch_constants constants = wanted.launch != nullptr ? constants_of(*wanted.launch) : launch_constants();
  const image::value_reader known = [&](const image::launch_value& which) {
    const std::optional<std::uint64_t> value = constants.find(which);
    return value ? value : wanted.arguments.find(which);
  };
  return apply_patches(m_text, m_sites,
                       [&](const image::patch_site& site) { return replacement(site, wanted, known); });
} catch (const image::format_error& error) {
  fail(sycl::errc::build, "cannot fit a kernel's PTX to its launch: {}", error.what());
}

std::string ptx_template::replacement(const image::patch_site& site, const version& wanted,
                                      const image::value_reader& known) const {
  const std::optional<std::uint64_t> value = site.has_formula() ? evaluate(site.computed.formula, known)
                                             : site.kind == patch_kind::launch_constant ? known(site.value)
                                                                                        : std::nullopt;
  switch (site.kind) {
  case patch_kind::launch_constant:
    return value ? constant_instruction(site.destination, 8 * site.value.bytes, *value) : site.placeholder;
  case patch_kind::stable_argument:
    return value ? constant_instruction(site.destination, site.computed.bits, *value) : site.placeholder;
  case patch_kind::division:
    return value && enabled(support::optimisation::constant_divisors) ? divide_by_constant(site, *value)
                                                                      : site.placeholder;
  case patch_kind::launch_bounds:
    return wanted.launch != nullptr && m_takes_bounds ? bounds_directives(wanted.launch->shape) + site.placeholder
                                                      : site.placeholder;
  case patch_kind::grid_dependency_wait:
    return m_dependence != dependent_launch::none ? wait_instruction : site.placeholder;
  case patch_kind::grid_dependency_trigger:
    return m_dependence == dependent_launch::triggers ? trigger_instructions(m_multiprocessors) : site.placeholder;
  case patch_kind::isa_version: return fmt::format("{}.{}", m_isa_version / 10, m_isa_version % 10);
  case patch_kind::level: return std::to_string(m_level);
  case patch_kind::rolled_loop: return wanted.arguments.empty() ? site.placeholder : "";
  case patch_kind::block_start:
  case patch_kind::block_index:
  case patch_kind::block_end: return wanted.coarsens_blocks ? block_loop_text(site.kind, m_symbol) : site.placeholder;
  }
  FALX_UNREACHABLE();
}

std::string ptx_template::bounds_directives(const grid& shape) const {
  const launch_bounds bounds(shape, m_multiprocessors);
  return (m_flags.declares_group_size ? "" : bounds.size_directive(m_dimensions)) + bounds.occupancy_directive();
}

} // namespace falx::backends::cuda
