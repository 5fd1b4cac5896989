#include "selection/strength.hpp"

#include <algorithm>

namespace falx::selection {
namespace {

/// A driver's "compute unit" is a different thing for each vendor.
std::uint64_t lanes_per_unit(const device_description& device) {
  if (device.type != device_type::gpu) return std::max(device.limits.vector_bytes / 4, 1U);
  switch (device.vendor_id) {
  case nvidia_vendor_id: return 128; // A streaming multiprocessor.
  case 0x1002: return 64;            // AMD's compute unit.
  case 0x8086: return 8;             // Intel's execution unit.
  default: return 32;
  }
}

bool within_a_tenth(std::uint64_t left, std::uint64_t right) {
  const auto [less, more] = std::minmax(left, right);
  return more - less <= more / 10;
}

} // namespace

device_class class_of(const listed_device& device) {
  if (device.backend == backend_id::host) return device_class::host;
  if (device.description->type == device_type::cpu) return device_class::other_cpu;
  if (device.description->type == device_type::accelerator) return device_class::accelerator;
  return device.description->integrated ? device_class::integrated_gpu : device_class::discrete_gpu;
}

std::string_view phrase_for(device_class kind) {
  constexpr std::string_view phrases[] = {"a discrete GPU", "an integrated GPU", "the host CPU", "an OpenCL CPU",
                                          "an accelerator"};
  return phrases[static_cast<unsigned>(kind)];
}

strength strength_of(const device_description& device) {
  const std::uint64_t clock_mhz = device.clock_mhz == 0 ? 1000 : device.clock_mhz;
  return {device.compute_units * lanes_per_unit(device) * clock_mhz, device.memory_bytes};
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
