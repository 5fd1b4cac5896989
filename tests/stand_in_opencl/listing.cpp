// The calls about platforms and devices.

#include "machine.hpp"

#include <algorithm>

namespace {

template <typename Handle> cl_int list(const std::vector<Handle>& all, cl_uint room, Handle* out, cl_uint* count) {
  if (out != nullptr) std::copy_n(all.begin(), std::min<size_t>(room, all.size()), out);
  if (count != nullptr) *count = all.size();
  return CL_SUCCESS;
}

} // namespace

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* out, cl_uint* count) {
  STAND_IN_CALL();
  return stand_in::platforms().empty() ? CL_PLATFORM_NOT_FOUND_KHR : list(stand_in::platforms(), room, out, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info key, size_t size, void* value, size_t* needed) {
  STAND_IN_CALL();
  return platform->reply(key, size, value, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint room, cl_device_id* out, cl_uint* count) {
  STAND_IN_CALL();
  if (platform->broken) return CL_OUT_OF_HOST_MEMORY;
  return platform->devices.empty() ? CL_DEVICE_NOT_FOUND : list(platform->devices, room, out, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value, size_t* needed) {
  STAND_IN_CALL();
  return device->reply(key, size, value, needed);
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property* how, cl_uint room, cl_device_id* out,
                          cl_uint* count) {
  STAND_IN_CALL();
  if (device->tiles.empty()) return CL_DEVICE_PARTITION_FAILED;
  if (how[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) return CL_INVALID_VALUE;
  if (out != nullptr) stand_in::live += std::min<size_t>(room, device->tiles.size());
  return list(device->tiles, room, out, count);
}

cl_int clReleaseDevice(cl_device_id) {
  --stand_in::live;
  return CL_SUCCESS;
}
