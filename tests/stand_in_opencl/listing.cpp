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
  if (device->tiles == 0 || how[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) return CL_INVALID_VALUE;
  if (count != nullptr) *count = device->tiles;
  for (unsigned i = 0; out != nullptr && i < std::min(room, device->tiles); ++i, ++stand_in::live) {
    cl_device_id tile = out[i] = new _cl_device_id(*device);
    tile->tiles = 0;
    tile->set_text(CL_DEVICE_NAME, device->text(CL_DEVICE_NAME) + '.' + std::to_string(i));
    tile->set(CL_DEVICE_MAX_COMPUTE_UNITS, device->units / device->tiles);
    tile->set(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint{0});
  }
  return CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id device) {
  delete device;
  --stand_in::live;
  return CL_SUCCESS;
}
