#pragma once

// Lists of devices to give to `init`.

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/world.hpp>

#include <iostream>

namespace dr::detail::no_adl {

inline bool are_alike(const sycl::device& a, const sycl::device& b) {
  using sycl::info::device::name;
  return a.get_platform() == b.get_platform() && a.get_info<name>() == b.get_info<name>();
}

/// Estimates a device's throughput, in CPU cores. An NVIDIA multiprocessor has the bandwidth and arithmetic of about
/// four cores. Other vendors' compute units are much smaller.
inline double strength_of(const sycl::device& device) {
  const double per_unit = !device.is_gpu() ? 1 : device.get_backend() == sycl::backend::ext_oneapi_cuda ? 4 : 0.5;
  return per_unit * device.get_info<sycl::info::device::max_compute_units>();
}

inline std::vector<sycl::device> numa_domains_of(const sycl::device& device) {
  constexpr auto numa = sycl::info::partition_affinity_domain::numa;
  const auto offered = device.get_info<sycl::info::device::partition_affinity_domains>();
  if (std::find(offered.begin(), offered.end(), numa) == offered.end()) return {device};
  const auto domains = device.create_sub_devices<sycl::info::partition_property::partition_by_affinity_domain>(numa);
  return domains.size() > 1 ? domains : std::vector{device};
}

} // namespace dr::detail::no_adl

namespace dr::sp {

/// Returns the device that the selector chooses, and every device of the same model that the selector does not reject.
template <typename Selector> std::vector<sycl::device> get_devices(const Selector& selector) {
  const sycl::device chosen(selector);
  std::vector<sycl::device> devices = chosen.get_platform().get_devices();
  std::erase_if(devices, [&](const sycl::device& d) {
    return d != chosen && (!detail::are_alike(d, chosen) || selector(d) < 0);
  });
  return devices;
}

/// As `get_devices`, with each device split into its NUMA domains if it has several.
template <typename Selector> std::vector<sycl::device> get_numa_devices(const Selector& selector) {
  std::vector<sycl::device> all;
  for (const sycl::device& device : sp::get_devices(selector))
    for (const sycl::device& domain : detail::numa_domains_of(device)) all.push_back(domain);
  return all;
}

/// Exactly `count` devices: the list, repeated or cut short.
inline std::vector<sycl::device> get_duplicated_devices(const std::vector<sycl::device>& devices, std::size_t count) {
  if (devices.empty() && count != 0) detail::refuse("get_duplicated_devices() needs a device to repeat");
  std::vector<sycl::device> all;
  for (std::size_t i = 0; i != count; ++i) all.push_back(devices[i % devices.size()]);
  return all;
}
template <std::invocable<const sycl::device&> Selector>
std::vector<sycl::device> get_duplicated_devices(const Selector& selector, std::size_t count) {
  return sp::get_duplicated_devices(sp::get_numa_devices(selector), count);
}

/// At most `count` devices.
inline std::vector<sycl::device> trim_devices(const std::vector<sycl::device>& devices, std::size_t count) {
  return sp::get_duplicated_devices(devices, std::min(count, devices.size()));
}

/// Prints each device that the selector does not reject.
template <typename Selector> void list_devices(const Selector& selector) {
  for (const sycl::device& device : sycl::device::get_devices())
    if (selector(device) >= 0)
      std::cout << device.get_platform().get_info<sycl::info::platform::name>() << ": "
                << device.get_info<sycl::info::device::name>() << '\n';
}
inline void list_devices() {
  sp::list_devices([](const sycl::device&) { return 0; });
}

} // namespace dr::sp

#include <sycl/detail/restore_macros.inc>
