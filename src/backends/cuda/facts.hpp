#pragma once

// What the driver reports about a GPU.

#include "backends/cuda/managed_rules.hpp"
#include "selection/device_description.hpp"

namespace falx::backends::cuda {

inline constexpr const char* vendor_name = "NVIDIA Corporation";

struct driver_release {
  int major = 0;
  int minor = 0;

  /// As in "CUDA 12.8".
  std::string text() const;
  /// The newest PTX that it compiles, 78 for 7.8.
  std::uint32_t isa_version() const;
};

/// Opens no context.
selection::device_description describe_device(CUdevice device, const driver_release& release,
                                              const managed_rules& managed);

} // namespace falx::backends::cuda
