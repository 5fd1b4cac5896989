#include "backends/discovery.hpp"

#include "backends/cuda/device.hpp"
#include "backends/cuda/diagnosis.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/facts.hpp"
#include "support/driver_scope.hpp"

#include <sycl/exception.hpp>

#include <fmt/format.h>

#include <cstdlib>

namespace falx::backends::cuda {
namespace {

void report_failure(const sycl::exception& error, discovery& found) {
  const bool is_setting = error.code() == sycl::errc::invalid;
  found.description.problems.push_back(
      {error.what(), is_setting ? "correct or unset that variable" : "see what nvidia-smi and dmesg say", true});
}

void list_devices(discovery& found) {
  const shared_backing backing = requested_backing();
  int version = 0;
  FALX_CUDA(cuDriverGetVersion, &version);
  const driver_release release{version / 1000, version % 1000 / 10};
  int count = 0;
  FALX_CUDA(cuDeviceGetCount, &count);
  selection::platform_description platform{"NVIDIA CUDA", vendor_name, release.text()};
  std::vector<std::unique_ptr<device>> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) try {
      CUdevice handle = 0;
      FALX_CUDA(cuDeviceGet, &handle, ordinal);
      const managed_rules managed(handle, backing);
      platform.devices.push_back(describe_device(handle, release, managed));
      devices.push_back(make_device(handle, platform.devices.back(), managed));
    } catch (const sycl::exception& error) {
      report_failure(error, found);
    }
  if (devices.empty()) return;
  found.description.platforms.push_back(std::move(platform));
  found.devices.push_back(std::move(devices));
}

} // namespace

discovery discover() {
  const support::driver_scope starting;
  discovery found;
  const char* mask = std::getenv("CUDA_VISIBLE_DEVICES");
  if (mask != nullptr) found.description.vendor_masks.push_back(fmt::format("CUDA_VISIBLE_DEVICES={}", mask));
  try {
    const CUresult started = driver().cuInit(0);
    const bool all_masked = mask != nullptr && started == CUDA_ERROR_NO_DEVICE;
    if (started == CUDA_SUCCESS)
      list_devices(found);
    else if (!all_masked)
      found.description.problems.push_back(diagnose_start(started, describe(started), inspect_system("")));
  } catch (const support::library_error& error) {
    found.description.problems.push_back(diagnose_library(error.what(), inspect_system("")));
  } catch (const sycl::exception& error) {
    report_failure(error, found);
  }
  return found;
}

} // namespace falx::backends::cuda
