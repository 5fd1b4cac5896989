#pragma once

// Device queries from Khronos's, oneAPI's and Intel's extensions.

#include <sycl/info/device.hpp>
#include <sycl/khr/split_headers/version.hpp>

namespace sycl::khr::info::device {

template <int Dimensions = 3>
struct max_work_group_range : falx::detail::limits_descriptor<range, Dimensions, falx::detail::max_group_count> {};
FALX_DESCRIPTOR(device, max_work_group_range_size, std::size_t)

} // namespace sycl::khr::info::device

namespace sycl::ext::oneapi::info::device {

using num_compute_units = sycl::info::device::max_compute_units;

} // namespace sycl::ext::oneapi::info::device

namespace sycl::ext::oneapi::experimental::info::device {

template <int Dimensions>
struct max_work_groups : falx::detail::limits_descriptor<id, Dimensions, falx::detail::max_group_count> {};
using max_global_work_groups = khr::info::device::max_work_group_range_size;

} // namespace sycl::ext::oneapi::experimental::info::device

/// Each throws `errc::feature_not_supported` on a device without the matching `aspect::ext_intel_...`.
namespace sycl::ext::intel::info::device {

FALX_DESCRIPTOR(device, uuid, std::array<unsigned char, 16>)
FALX_DESCRIPTOR(device, pci_address, std::string)
FALX_DESCRIPTOR(device, free_memory, std::uint64_t)

} // namespace sycl::ext::intel::info::device

namespace sycl::info::device {

using ext_intel_device_info_uuid = ext::intel::info::device::uuid;
using ext_intel_pci_address = ext::intel::info::device::pci_address;
using ext_intel_free_memory = ext::intel::info::device::free_memory;

} // namespace sycl::info::device
