#include "backends/opencl/build.hpp"

#include "support/optimisations.hpp"

#include <algorithm>

namespace falx::backends::opencl {

// A kernel that fixes the size of its work-groups has usually sized its local memory by their number of sub-groups, as
// the tiles of falx::algorithms have. So the driver may not give it narrower ones than usual.
std::uint32_t sub_group_size_for(const image::kernel& kernel, const image::code& code, const device_facts& facts) {
  if (code.sub_group_size != 0 || (code.flags & image::spirv_uses_sub_groups) == 0) return code.sub_group_size;
  const bool fixes_group = required_group_items(kernel, code) != 0;
  const bool offers_usual = facts.can_require_sub_group_size &&
                            std::ranges::count(facts.description.limits.sub_group_sizes, usual_sub_group_size) != 0;
  return fixes_group && offers_usual ? usual_sub_group_size : facts.imposed_sub_group_size;
}

// PoCL gets neither the `usual` form nor its own collectives. It treats an unreachable instruction as a return, and
// its collectives as further barriers.
switch_set switches_for(const device_facts& facts, bool flat, bool usual) {
  return switch_set()
      .set(image::spirv_switch::flat, flat)
      .set(image::spirv_switch::usual, usual && !facts.is_pocl_cpu && enabled(support::optimisation::usual_launch))
      .set(image::spirv_switch::float_atomics,
           facts.has_float_atomics && enabled(support::optimisation::native_float_atomics))
      .set(image::spirv_switch::pocl, facts.is_pocl_cpu)
      .set(image::spirv_switch::collectives,
           facts.has_collectives && !facts.is_pocl_cpu && enabled(support::optimisation::native_collectives));
}

module_fit fit_for(const image::code& code, const device_facts& facts, std::uint32_t sub_group_size,
                   switch_set switches) {
  const bool size_matters = code.sub_group_size != 0 || (code.flags & image::spirv_uses_sub_groups) != 0;
  return {.sub_group_size = size_matters && facts.can_require_sub_group_size ? sub_group_size : 0,
          .switches = switches,
          .keep_wrap_decorations = facts.takes_wrap_decorations && enabled(support::optimisation::no_wrap_hints)};
}

// Those GPUs are the ones without sub-groups of 8. The driver's compiler can crash on a kernel that spills there.
bool may_double_registers(const device_facts& facts, std::uint64_t group_items) {
  const selection::device_limits& limits = facts.description.limits;
  return facts.is_intel_gpu && std::ranges::count(limits.sub_group_sizes, 8) == 0 &&
         group_items <= limits.max_group_size / 2;
}

std::uint64_t required_group_items(const image::kernel& kernel, const image::code& code) {
  const auto [x, y, z] = image::requirements_of(kernel, &code).group_size;
  return std::uint64_t{x} * y * z;
}

std::string build_options(const device_facts& facts, bool doubles_registers) {
  std::string options = facts.rounds_division_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt " : "";
  // Any kernel may be given an allocation of more than 4 GB.
  if (facts.is_intel_gpu) options += "-cl-intel-greater-than-4GB-buffer-required ";
  if (doubles_registers) options += "-cl-intel-enable-auto-large-GRF-mode ";
  // Splitting a spilled variable adds a block before a loop, and that compiler then reads past a table of the blocks.
  if (facts.has_old_compiler) options += "-igc_opts 'VISAOptions=-nosplitonspill' ";
  return options.substr(0, options.size() - 1);
}

} // namespace falx::backends::opencl
