#include "runtime/kernels/kernel_record.hpp"

#include "errors/fail.hpp"
#include "runtime/kernels/launch_checks.hpp"
#include "runtime/sizes.hpp"
#include "selection/code_choice.hpp"

#include <bit>

namespace falx::detail {

kernel_record::kernel_record(image::kernel described, std::shared_ptr<const std::vector<std::string_view>> modules,
                             void* const* addresses, const image::host_function* functions)
    : description(std::move(described)), slot(static_cast<kernel_slot*>(addresses[description.slot])),
      name_key(addresses[description.name_key]), m_modules(std::move(modules)), m_functions(functions) {
  for (const image::binding& binding : description.bindings) {
    bound_variable bound{addresses[binding.variable], binding.bytes, binding.offset, 0};
    if (binding.constant) {
      // A type's alignment divides its size.
      bound.value_offset = round_up(constant_bytes, std::size_t{1} << std::min(std::countr_zero(bound.bytes), 8));
      constant_bytes = bound.value_offset + bound.bytes;
    }
    (binding.constant ? constants : globals).push_back(bound);
  }
}

std::string kernel_record::obstacle(const device_impl& device) const {
  if (m_unloaded) return "was in a library that has been closed";
  if (std::string unmet = unmet_requirement(description, device.aspects, device.description.limits); !unmet.empty())
    return unmet;
  if (selection::best_code(description, device.description) == nullptr)
    return selection::why_no_code(description, device.description);
  return {};
}

const prepared_kernel* kernel_record::find(const device_impl& device) const {
  for (const prepared_kernel& each : m_prepared)
    if (&each.device == &device && !m_unloaded.load(std::memory_order_relaxed)) return &each;
  return nullptr;
}

const prepared_kernel& kernel_record::prepare(device_impl& device) {
  if (const prepared_kernel* known = find(device)) return *known;
  const std::lock_guard lock(m_loading);
  if (const prepared_kernel* known = find(device)) return *known;
  if (const std::string reason = obstacle(device); !reason.empty())
    fail(sycl::errc::kernel_not_supported, "kernel {} cannot run on {} ({}): it {}", description.name, device.id,
         device.description.name, reason);
  const image::code& code = *selection::best_code(description, device.description);
  const bool on_host = !image::descriptor_of(code.target).uses_modules;
  auto loaded = device.backend.load({description, code, on_host ? std::string_view{} : (*m_modules)[code.index],
                                     on_host ? m_functions[code.index] : nullptr});
  return m_prepared.emplace(*this, device, std::move(loaded));
}

void kernel_record::unload() {
  const std::lock_guard lock(m_loading);
  m_unloaded = true;
  for (prepared_kernel& each : m_prepared) each.loaded.reset();
}

} // namespace falx::detail
