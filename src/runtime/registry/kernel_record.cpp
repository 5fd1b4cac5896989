#include "runtime/registry/kernel_record.hpp"

#include "backends/native_objects.hpp"
#include "runtime/registry/registry.hpp"

namespace falx::detail {

kernel_record::kernel_record(image::kernel described, std::shared_ptr<const std::vector<std::string_view>> modules,
                             void* const* addresses, const image::host_function* functions)
    : description(std::move(described)), slot(static_cast<kernel_slot*>(addresses[description.slot])),
      name_key(addresses[description.name_key]), m_modules(std::move(modules)), m_functions(functions) {
  const image::constant_layout layout(description);
  constant_bytes = layout.bytes;
  for (std::size_t i = 0; i < description.bindings.size(); ++i) {
    const image::binding& binding = description.bindings[i];
    if (image::is_runtime_value(binding)) {
      runtime_values.push_back(binding);
      continue;
    }
    const bound_variable bound{addresses[binding.variable], binding.bytes, binding.offset, layout.offsets[i]};
    (binding.constant ? constants : globals).push_back(bound);
  }
}

std::optional<std::size_t> kernel_record::offset_of(image::runtime_value wanted) const {
  for (const image::binding& each : runtime_values)
    if (each.variable == static_cast<std::uint32_t>(wanted)) return each.offset;
  return {};
}

kernel_record::device_entry& kernel_record::entry_for(const backends::device& device) {
  const std::lock_guard lock(m_adding);
  for (device_entry& each : m_devices)
    if (&each.kernel.device == &device) return each;
  return m_devices.emplace(*this, device);
}

backends::kernel_source kernel_record::source_of(const image::code& code) const {
  const bool on_host = !image::descriptor_of(code.target).uses_modules;
  return {description,
          code,
          on_host ? std::string_view{} : (*m_modules)[code.index],
          on_host ? m_functions[code.index] : nullptr,
          *m_modules,
          for_each_other_code};
}

bool kernel_record::show_source(const image::code& code, const source_visitor& visit) {
  const std::lock_guard lock(m_adding);
  return m_unloaded || visit(source_of(code));
}

const prepared_kernel* kernel_record::load(backends::device& device, const image::code& code) {
  device_entry& entry = entry_for(device);
  const std::lock_guard lock(entry.loading);
  if (m_unloaded) return nullptr;
  if (entry.is_loaded) return &entry.kernel;
  entry.kernel.loaded = device.load(source_of(code));
  entry.kernel.needed = image::requirements_of(description, &code);
  entry.kernel.threads = code.threads;
  entry.is_loaded = true;
  return &entry.kernel;
}

const prepared_kernel& kernel_record::load_native(backends::device& device) {
  device_entry& entry = entry_for(device);
  const std::lock_guard lock(entry.loading);
  if (entry.is_loaded) return entry.kernel;
  entry.kernel.loaded = device.interop().objects()->load(backends::handle_of(native->kernel));
  entry.kernel.needed = image::requirements_of(description, nullptr);
  entry.is_loaded = true;
  return entry.kernel;
}

void kernel_record::unload() {
  const std::lock_guard adding(m_adding);
  m_unloaded = true;
  for (device_entry& each : m_devices) {
    const std::lock_guard lock(each.loading);
    each.is_loaded = false;
    each.kernel.loaded.reset();
  }
}

} // namespace falx::detail
