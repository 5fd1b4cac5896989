#include "selection/strength.hpp"

#include <algorithm>

namespace falx::selection {
namespace {

std::uint64_t lanes_per_unit(const backend_descriptor& backend, const device_description& device) {
  return device.type == device_type::gpu ? backend.gpu_lanes_per_unit(device)
                                         : std::max(device.limits.vector_bytes / 4, 1U);
}

bool within_a_tenth(std::uint64_t left, std::uint64_t right) {
  const auto [less, more] = std::minmax(left, right);
  return more - less <= more / 10;
}

} // namespace

device_class class_of(const listed_device& device) {
  if (device.backend->is_host) return device_class::host;
  if (device.description->type == device_type::cpu) return device_class::other_cpu;
  if (device.description->type == device_type::accelerator) return device_class::accelerator;
  return device.description->integrated ? device_class::integrated_gpu : device_class::discrete_gpu;
}

std::string_view class_phrase(const listed_device& device) {
  switch (class_of(device)) {
  case device_class::discrete_gpu: return "a discrete GPU";
  case device_class::integrated_gpu: return "an integrated GPU";
  case device_class::accelerator: return "an accelerator";
  default: return device.backend->cpu_phrase;
  }
}

strength strength_of(const listed_device& device) {
  const device_description& model = *device.model;
  const std::uint64_t clock_mhz = model.clock_mhz == 0 ? 1000 : model.clock_mhz;
  return {model.compute_units * lanes_per_unit(*device.backend, model) * clock_mhz, model.memory_bytes};
}

bool like_gpus(const device_description& left, const device_description& right) {
  if (left.type != device_type::gpu || right.type != device_type::gpu) return false;
  const bool same_chip = left.vendor_id == right.vendor_id && left.level == right.level &&
                         left.compute_units == right.compute_units && left.integrated == right.integrated;
  // One model can go by several names, which say who made the board or where it sits.
  return same_chip && (left.name == right.name || (within_a_tenth(left.memory_bytes, right.memory_bytes) &&
                                                   within_a_tenth(left.clock_mhz, right.clock_mhz)));
}

} // namespace falx::selection
