// Start-up, devices and contexts.

#include "state.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

using namespace stand_in_cuda;

namespace {

constexpr int first_uuid_byte = 0xa0;

/// -1 where the item names no GPU.
int gpu_named(const std::string& item, int count) {
  for (int gpu = 0; gpu < count; ++gpu) {
    char prefix[8];
    std::snprintf(prefix, sizeof prefix, "GPU-%02x", (first_uuid_byte + gpu) & 0xff);
    if (item == std::to_string(gpu) || item.starts_with(prefix)) return gpu;
  }
  return -1;
}

std::vector<CUctx_st> visible_gpus() {
  const int count = static_cast<int>(setting("STAND_IN_CUDA_GPUS", 1));
  std::vector<CUctx_st> gpus;
  const char* mask = std::getenv("CUDA_VISIBLE_DEVICES");
  for (int gpu = 0; mask == nullptr && gpu < count; ++gpu) gpus.push_back({gpu});
  std::istringstream items(mask != nullptr ? mask : "");
  for (std::string item; std::getline(items, item, ',') && gpu_named(item, count) >= 0;)
    gpus.push_back({gpu_named(item, count)});
  return gpus;
}

int usual_level() { return this_machine() == machine::orin ? 87 : this_machine() == machine::thor ? 110 : 90; }

CUctx_st& context_of(CUdevice device) { return the_state().visible.at(device); }

} // namespace

CUresult cuInit(unsigned /*flags*/) {
  ENTER(nothing);
  read_machine();
  if (!the_state().started) std::atexit([] { the_state().shut_down = true; });
  if (!the_state().started) the_state().visible = visible_gpus();
  the_state().started = !the_state().visible.empty();
  return the_state().started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version) {
  ENTER(nothing);
  *version = static_cast<int>(setting("STAND_IN_CUDA_VERSION", 13000));
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult result, const char** name) {
  switch (result) {
#define NAME(code)                                                                                                     \
  case CUDA_ERROR_##code: *name = "CUDA_ERROR_" #code; return CUDA_SUCCESS;
    // clang-format off
    NAME(INVALID_VALUE) NAME(OUT_OF_MEMORY) NAME(NOT_INITIALIZED) NAME(STUB_LIBRARY) NAME(DEVICE_UNAVAILABLE)
    NAME(NO_DEVICE) NAME(INVALID_CONTEXT) NAME(INVALID_PTX) NAME(NOT_FOUND) NAME(ILLEGAL_ADDRESS)
    NAME(LAUNCH_OUT_OF_RESOURCES) NAME(ASSERT) NAME(LAUNCH_FAILED) NAME(SYSTEM_DRIVER_MISMATCH) NAME(UNKNOWN)
    // clang-format on
#undef NAME
                default : return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuGetErrorString(CUresult /*result*/, const char** text) {
  *text = "from the stand-in driver";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  ENTER(start);
  *count = static_cast<int>(the_state().visible.size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  ENTER(start);
  *device = ordinal;
  return static_cast<std::size_t>(ordinal) < the_state().visible.size() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int room, CUdevice /*device*/) {
  ENTER(start);
  std::snprintf(name, room, "NVIDIA Stand-in");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  ENTER(start);
  std::memset(uuid, first_uuid_byte + context_of(device).gpu, sizeof *uuid);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char* address, int room, CUdevice device) {
  ENTER(start);
  std::snprintf(address, room, "0000:%02X:00.0", this_machine() == machine::orin ? 0 : 0x10 + context_of(device).gpu);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(std::size_t* bytes, CUdevice /*device*/) {
  ENTER(start);
  *bytes = memory_bytes();
  return CUDA_SUCCESS;
}

/// An H100's, but for the alignment, which is that of the stand-in's memory. Returns 0 for any other attribute.
static int texture_limit(unsigned which) {
  constexpr std::pair<unsigned, int> limits[] = {
      {14, 256},   {22, 131072}, {23, 65536},   {24, 16384},  {25, 16384}, {26, 16384},   {27, 32768}, {28, 32768},
      {29, 2048},  {51, 32},     {56, 131072},  {57, 65536},  {58, 16384}, {59, 16384},   {60, 16384}, {63, 32768},
      {64, 32768}, {65, 2048},   {69, 1 << 28}, {70, 131072}, {71, 65000}, {72, 2097120}, {73, 32768}, {74, 32768}};
  for (const auto& [attribute, value] : limits)
    if (attribute == which) return value;
  return 0;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice /*device*/) {
  ENTER(start);
  const int level = static_cast<int>(setting("STAND_IN_CUDA_LEVEL", usual_level()));
  if (which == CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID && this_machine() == machine::orin)
    return CUDA_ERROR_NOT_SUPPORTED;
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: *value = 1024; break;
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: *value = 64; break;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: *value = 48 << 10; break;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = 227 << 10; break;
  case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: *value = 1'980'000; break;
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 132; break;
  case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: *value = 50 << 20; break;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = level / 10; break;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = level % 10; break;
  case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: *value = 2'619'000; break;
  case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: *value = 5120; break;
  case CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID: *value = 0x2330'10de; break;
  case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH:
  case CU_DEVICE_ATTRIBUTE_ECC_ENABLED: *value = 1; break;
  case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: *value = has_concurrent_managed_access(); break;
  case CU_DEVICE_ATTRIBUTE_INTEGRATED: *value = is_integrated(); break;
  case CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED:
  case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS: *value = this_machine() == machine::thor; break;
  default: *value = texture_limit(which);
  }
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute which, CUdevice from, CUdevice to) {
  ENTER(start);
  if (is_integrated()) return CUDA_ERROR_NOT_SUPPORTED;
  *value = which == CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
  return from != to ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  ENTER(start);
  *flags = 0;
  *is_active = context_of(device).references != 0 ? 1 : 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  ENTER(start);
  *context = &context_of(device);
  if (std::atomic_ref((*context)->references)++ == 0) log("context " + std::to_string((*context)->gpu));
  ++the_state().live.contexts;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  ENTER_RELEASE();
  if (--std::atomic_ref(context_of(device).references) == 0) context_of(device).peers.clear();
  --the_state().live.contexts;
  return outcome;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  ENTER_UNLOCKED(start);
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER_UNLOCKED(start);
  current_context = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  ENTER(context);
  *device = static_cast<CUdevice>(current_context - the_state().visible.data());
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  ENTER(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned /*flags*/) {
  ENTER(context);
  if (is_integrated()) return CUDA_ERROR_NOT_SUPPORTED;
  if (std::ranges::count(current_context->peers, peer) != 0) return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
  current_context->peers.push_back(peer);
  log("peer " + std::to_string(current_context->gpu) + " " + std::to_string(peer->gpu));
  return CUDA_SUCCESS;
}
