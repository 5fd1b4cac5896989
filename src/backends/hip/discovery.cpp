#include "backends/discovery.hpp"

#include "backends/common/system.hpp"
#include "backends/hip/device.hpp"
#include "backends/hip/diagnosis.hpp"
#include "backends/hip/driver.hpp"
#include "backends/pci.hpp"
#include "support/driver_scope.hpp"

#include <sycl/exception.hpp>

#include <algorithm>
#include <cstdlib>

namespace falx::backends::hip {
namespace {

void report_failure(const sycl::exception& error, discovery& found) {
  found.description.problems.push_back({error.what(), "see what rocminfo and dmesg say", true});
}

/// A UUID is safer than a number, since HIP's numbers skip the GPUs that it cannot start. But some cards have none, and
/// the partitions of a card may share one, which a mask could be hiding.
std::string mask_entry_for(const device_facts& gpu, const std::vector<device_facts>& all, const masks& given) {
  const bool unique = !gpu.unique_id.empty() && std::ranges::count(all, gpu.unique_id, &device_facts::unique_id) == 1;
  return unique && !given.any() ? "GPU-" + gpu.unique_id : given.entry_for(gpu.ordinal);
}

void list_devices(int count, const masks& given, discovery& found) {
  int version = 0;
  FALX_HIP(hipRuntimeGetVersion, &version);
  const runtime_release release(version);
  std::vector<device_facts> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) try {
      gpus.push_back(describe_device(ordinal, release));
    } catch (const sycl::exception& error) {
      report_failure(error, found);
    }
  if (const auto problem = given.shortfall(count)) found.description.problems.push_back(*problem);
  if (gpus.empty()) return;
  auto& platform = found.description.platforms.emplace_back("AMD HIP", vendor_name, release.text());
  auto& devices = found.devices.emplace_back();
  for (device_facts& gpu : gpus) {
    gpu.description.mask_entry = mask_entry_for(gpu, gpus, given);
    platform.devices.push_back(gpu.description);
    devices.push_back(make_device(gpu));
  }
}

void start(discovery& found) {
  const api& library = driver();
  const masks given(std::getenv);
  found.description.vendor_masks = given.in_force();
  int count = 0;
  hipError_t result = library.hipInit(0);
  if (result == hipSuccess) result = library.hipGetDeviceCount(&count);
  if (result == hipSuccess && count > 0) return list_devices(count, given, found);
  if (given.ask_for_none()) return;
  const failed_start failure{library.hipGetErrorName(result == hipSuccess ? hipErrorNoDevice : result),
                             has_card_of(amd_vendor_id, ""), std::getenv("HSA_OVERRIDE_GFX_VERSION")};
  found.description.problems.push_back(diagnose_start(failure, given, inspect_system("")));
}

} // namespace

discovery discover() {
  const support::driver_scope starting;
  discovery found;
  try {
    start(found);
  } catch (const no_kernel_driver&) {
    found.description.problems.push_back(diagnose_missing_kfd(inspect_system("")));
  } catch (const support::library_error& error) {
    found.description.problems.push_back(diagnose_library(error.what(), inspect_system("")));
  } catch (const sycl::exception& error) {
    report_failure(error, found);
  }
  return found;
}

} // namespace falx::backends::hip
