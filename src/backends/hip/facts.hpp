#pragma once

// What HIP reports about a GPU.

#include "selection/device_description.hpp"

namespace falx::backends::hip {

inline constexpr const char* vendor_name = "Advanced Micro Devices, Inc.";

struct runtime_release {
  /// Takes the number that `hipRuntimeGetVersion` gives.
  explicit runtime_release(int version) : major(version / 10'000'000), minor(version / 100'000 % 100) {}

  /// As in "HIP 6.3".
  std::string text() const;

  int major;
  int minor;
};

struct device_facts {
  int ordinal = 0;
  selection::device_description description;
  /// The 16 digits by which ROCm names the card, as in "GPU-" and those. It is empty for a card that has none.
  std::string unique_id;
  bool has_managed_memory = false;
  bool launches_cooperatively = false;
};

/// Creates nothing on the GPU.
device_facts describe_device(int ordinal, const runtime_release& release);

} // namespace falx::backends::hip
