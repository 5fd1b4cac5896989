#include "selection/substitutes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

bool is_asked_for(const backend_descriptor& backend, const settings& given, const request& wanted) {
  const auto name_it = [&](const std::vector<pattern>& patterns) {
    return std::ranges::find(patterns, &backend, &pattern::backend) != patterns.end();
  };
  return std::ranges::any_of(wanted.alternatives, name_it) ||
         std::ranges::any_of(given.masks, name_it, &mask::accepts) ||
         (given.allowlist &&
          std::ranges::any_of(given.allowlist->alternatives, name_it, &allowlist::alternative::kinds));
}

/// It may be hidden or unusable: the explanation then says that too.
const listed_device* first_gpu_of(std::uint32_t vendor_id, inventory& devices) {
  for (const backend_descriptor* backend : devices.backends()) {
    if (!backend->yields_to_native) continue;
    for (const listed_device& device : devices.devices(*backend))
      if (device.description->type == device_type::gpu && device.description->vendor_id == vendor_id) return &device;
  }
  return nullptr;
}

} // namespace

std::vector<backend_note> substitutes_for(inventory& devices, const request& wanted) {
  std::vector<backend_note> notes;
  for (const backend_descriptor* absent : devices.settings.known.all()) {
    if (absent->has_devices() || !absent->native_vendor_id || !is_asked_for(*absent, devices.settings, wanted))
      continue;
    const listed_device* const gpu = first_gpu_of(*absent->native_vendor_id, devices);
    if (gpu == nullptr) continue;
    const std::string_view other = gpu->backend->name;
    notes.push_back({std::string(absent->name),
                     fmt::format("Falx has no such back end, and uses {} through {}", gpu->description->name, other),
                     fmt::format("ask for {} in place of {}", other, absent->name)});
  }
  return notes;
}

} // namespace falx::selection
