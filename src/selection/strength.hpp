#pragma once

// How devices compare, regardless of the program and the settings. docs/selection.md gives the rules.

#include "selection/listed_device.hpp"

#include <compare>
#include <string_view>

namespace falx::selection {

/// Best first.
enum class device_class : std::uint8_t { discrete_gpu, integrated_gpu, host, other_cpu, accelerator };

device_class class_of(const listed_device& device);
/// Names the device's class, with the article: "a discrete GPU".
std::string_view class_phrase(const listed_device& device);

struct strength {
  /// Compute units x lanes in each x MHz.
  std::uint64_t throughput = 0;
  std::uint64_t memory_bytes = 0;

  auto operator<=>(const strength&) const = default;
};

/// The strength of the device's `model`, so that like GPUs tie.
strength strength_of(const listed_device& device);

/// Whether two GPUs of one back end are the same model.
bool like_gpus(const device_description& left, const device_description& right);

} // namespace falx::selection
