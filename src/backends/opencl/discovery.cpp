#include "backends/discovery.hpp"

#include "backends/opencl/device.hpp"
#include "backends/opencl/query.hpp"
#include "support/driver_scope.hpp"

#include <fmt/format.h>
#include <sycl/exception.hpp>

#include <cstdlib>

namespace falx::backends::opencl {
namespace {

/// The drivers of Intel's and AMD's GPUs read these.
constexpr const char* mask_variables[] = {"ZE_AFFINITY_MASK", "ZE_FLAT_DEVICE_HIERARCHY", "GPU_DEVICE_ORDINAL",
                                          "ROCR_VISIBLE_DEVICES"};

/// Calls a function that counts and then lists handles. The result `none` is no failure.
template <typename Handle, typename List> std::vector<Handle> handles(std::string_view call, cl_int none, List list) {
  cl_uint count = 0;
  const cl_int result = list(0, nullptr, &count);
  if (result == none) return {};
  check(result, call);
  std::vector<Handle> found(count);
  if (count != 0) check(list(count, found.data(), nullptr), call);
  return found;
}

void report_broken(discovery& result, std::string_view part, const sycl::exception& error) {
  result.description.problems.push_back(
      {fmt::format("{} is broken: {}", part, error.what()),
       "reinstall that driver, or remove its file from the OpenCL vendors folder (/etc/OpenCL/vendors)"});
}

void add_devices(cl_platform_id id, selection::platform_description described, discovery& result) {
  const auto ids =
      handles<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, [&](cl_uint size, auto out, auto count) {
        return driver().clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, size, out, count);
      });
  const auto shared = std::make_shared<platform_context>(id);
  std::vector<std::unique_ptr<backends::device>> devices;
  for (cl_device_id one : ids) {
    try {
      device_facts facts = facts_of(one);
      if (facts.description.unusable.empty()) shared->include(one, facts);
      described.devices.push_back(facts.description);
      devices.push_back(std::make_unique<device>(shared, one, std::move(facts)));
    } catch (const sycl::exception& error) {
      report_broken(result, fmt::format("a device of the OpenCL platform \"{}\"", described.name), error);
    }
  }
  if (ids.empty())
    result.description.problems.push_back(
        {fmt::format("the OpenCL platform \"{}\" has no device", described.name),
         "if there should be one, check that its kernel driver is loaded and that you may open its file in /dev"});
  if (devices.empty()) return;
  result.description.platforms.push_back(std::move(described));
  result.devices.push_back(std::move(devices));
}

void add_platform(cl_platform_id id, discovery& result) {
  std::string name;
  try {
    const auto ask = FALX_OPENCL_QUERY(clGetPlatformInfo, id);
    name = ask.text(CL_PLATFORM_NAME);
    add_devices(id,
                {name, ask.text(CL_PLATFORM_VENDOR), ask.text(CL_PLATFORM_VERSION), ask.words(CL_PLATFORM_EXTENSIONS)},
                result);
  } catch (const sycl::exception& error) {
    report_broken(result, name.empty() ? "an OpenCL platform" : fmt::format("the OpenCL platform \"{}\"", name), error);
  }
}

void add_platforms(discovery& result) {
  const auto ids = handles<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, driver().clGetPlatformIDs);
  for (cl_platform_id id : ids) add_platform(id, result);
  if (ids.empty()) {
    result.description.problems.push_back(
        {"the OpenCL loader found no driver",
         "install one that takes SPIR-V, or name the folder of its .icd file in OCL_ICD_VENDORS"});
    return;
  }
  for (const char* name : mask_variables)
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0')
      result.description.vendor_masks.push_back(fmt::format("{}={}", name, value));
}

} // namespace

discovery discover() {
  const support::driver_scope starting;
  discovery result;
  try {
    add_platforms(result);
  } catch (const support::library_error& error) {
    result.description.problems.push_back({fmt::format("no OpenCL loader: {}", error.what()),
                                           "install one (Debian's ocl-icd-libopencl1) and a driver that takes SPIR-V"});
  } catch (const sycl::exception& error) {
    report_broken(result, "OpenCL", error);
  }
  return result;
}

} // namespace falx::backends::opencl
