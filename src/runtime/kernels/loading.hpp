#pragma once

// Decides whether a device can run a kernel, and loads the kernel there.

#include "runtime/devices/device_impl.hpp"
#include "runtime/registry/kernel_record.hpp"

namespace falx::detail {

/// Says why the device cannot run the kernel, as a clause that follows the kernel's name. Empty if it can.
std::string obstacle(const kernel_record& kernel, const device_impl& device);

/// Throws `errc::kernel_not_supported` if there is an obstacle.
const prepared_kernel& load_kernel(kernel_record& kernel, device_impl& device);

/// Loads the kernel on first use, and takes no lock after that.
inline const prepared_kernel& prepare(kernel_record& kernel, device_impl& device) {
  const prepared_kernel* known = kernel.find(device.backend);
  return known != nullptr ? *known : load_kernel(kernel, device);
}

} // namespace falx::detail
