// Start-up, masks and devices.

#include "state.hpp"

#include <cstring>
#include <sstream>

using namespace stand_in_hip;

namespace {

using gpu_list = std::vector<ihipCtx_t>;

std::vector<std::string> entries_of(const char* list) {
  std::vector<std::string> entries;
  std::istringstream text(list != nullptr ? list : "");
  for (std::string entry; std::getline(text, entry, ',');) entries.push_back(entry);
  return entries;
}

std::string printed(const char* format, auto... values) {
  char text[64];
  std::snprintf(text, sizeof text, format, values...);
  return text;
}

bool has_partitions() { return setting("STAND_IN_HIP_PARTITIONS", 0) != 0; }

gpu_list all_gpus() {
  gpu_list gpus;
  for (const std::string& target_id : entries_of(std::getenv("STAND_IN_HIP_GPUS"))) {
    ihipCtx_t& gpu = gpus.emplace_back(static_cast<int>(gpus.size()), target_id);
    gpu.is_apu = target_id == "gfx1036" || target_id == "gfx1103";
    const bool has_id = !gpu.is_apu && !target_id.starts_with("gfx103");
    for (int i = 0; has_id && i < 8; ++i) gpu.unique_id += printed("%02x", 0xd0 + (has_partitions() ? 0 : gpu.number));
  }
  return gpus;
}

/// The mask ends at its first entry that names no GPU, or several.
gpu_list masked(const gpu_list& gpus, const char* mask) {
  if (mask == nullptr) return gpus;
  gpu_list left;
  for (const std::string& entry : entries_of(mask)) {
    gpu_list named;
    for (std::size_t i = 0; i < gpus.size(); ++i)
      if (entry == std::to_string(i) || (entry.size() > 4 && ("GPU-" + gpus[i].unique_id).starts_with(entry)))
        named.push_back(gpus[i]);
    if (named.size() != 1) break;
    if (std::ranges::count(left, named[0].number, &ihipCtx_t::number) == 0) left.push_back(named[0]);
  }
  return left;
}

gpu_list visible_gpus() {
  const char* const inner = std::getenv("HIP_VISIBLE_DEVICES");
  gpu_list gpus = masked(masked(all_gpus(), std::getenv("ROCR_VISIBLE_DEVICES")),
                         inner != nullptr ? inner : std::getenv("CUDA_VISIBLE_DEVICES"));
  const char* const version = std::getenv("HSA_OVERRIDE_GFX_VERSION");
  if (version == nullptr) return gpus;
  unsigned major = 0, minor = 0, step = 0;
  if (char rest = 0; std::sscanf(version, "%u.%u.%u%c", &major, &minor, &step, &rest) != 3) return {};
  for (ihipCtx_t& gpu : gpus) gpu.target_id = printed("gfx%u%x%x", major, minor, step);
  return gpus;
}

ihipCtx_t& gpu_at(int ordinal) { return the_state().visible.at(ordinal); }
bool is_gpu(int ordinal) { return static_cast<std::size_t>(ordinal) < the_state().visible.size(); }
int runtime_version() { return static_cast<int>(setting("STAND_IN_HIP_VERSION", 70'051'831)); }

hipError_t describe(auto* properties, int ordinal) {
  std::memset(properties, 0x7f, sizeof *properties);
  std::strcpy(properties->gcnArchName, gpu_at(ordinal).target_id.c_str());
  return hipSuccess;
}

} // namespace

/// Unlike the real one, it reads the settings again whenever no object exists, so that one process can test several.
hipError_t hipInit(unsigned /*flags*/) {
  ENTER();
  if (!std::exchange(the_state().started, true)) std::atexit([] { the_state().shut_down = true; });
  if (live_objects() == 0) the_state().visible = visible_gpus();
  return noted(the_state().visible.empty() ? hipErrorNoDevice : hipSuccess);
}

hipError_t hipRuntimeGetVersion(int* version) {
  ENTER();
  *version = runtime_version();
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
  ENTER();
  *count = static_cast<int>(the_state().visible.size());
  return noted(*count != 0 ? hipSuccess : hipErrorNoDevice);
}

hipError_t hipGetDevice(int* ordinal) {
  ENTER();
  *ordinal = current_device;
  return hipSuccess;
}

hipError_t hipSetDevice(int ordinal) {
  ENTER();
  if (!is_gpu(ordinal)) return noted(hipErrorInvalidDevice);
  current_device = ordinal;
  return hipSuccess;
}

hipError_t hipDeviceGetName(char* name, int room, int ordinal) {
  ENTER();
  std::snprintf(name, room, "AMD Stand-in %d", gpu_at(ordinal).number);
  return hipSuccess;
}

hipError_t hipDeviceGetUuid(hipUUID* id, int ordinal) {
  ENTER();
  *id = {"XX"};
  gpu_at(ordinal).unique_id.copy(id->bytes, sizeof id->bytes);
  return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char* address, int room, int ordinal) {
  ENTER();
  const int number = gpu_at(ordinal).number;
  std::snprintf(address, room, "0000:%02x:00.%x", 0x40 + (has_partitions() ? 0 : number),
                has_partitions() ? number : 0);
  return hipSuccess;
}

hipError_t hipDeviceTotalMem(std::size_t* bytes, int /*ordinal*/) {
  ENTER();
  *bytes = memory_bytes();
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(falx::backends::hip::rocm_5_properties* properties, int ordinal) {
  ENTER();
  return describe(properties, ordinal);
}

hipError_t hipGetDevicePropertiesR0600(falx::backends::hip::rocm_6_properties* properties, int ordinal) {
  ENTER();
  return describe(properties, ordinal);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t which, int ordinal) {
  ENTER();
  const bool is_rocm_5 = runtime_version() < 60'000'000;
  if (is_rocm_5 && which == hipDeviceAttributeHostNativeAtomicSupported) return noted(hipErrorInvalidValue);
  switch (which) {
  case hipDeviceAttributeMaxThreadsPerBlock:
  case hipDeviceAttributeMaxBlockDimX:
  case hipDeviceAttributeMaxBlockDimY:
  case hipDeviceAttributeMaxBlockDimZ: *value = 1024; break;
  case hipDeviceAttributeMaxSharedMemoryPerBlock: *value = 64 << 10; break;
  case hipDeviceAttributeClockRate: *value = 1'700'000; break;
  case hipDeviceAttributeMultiprocessorCount: *value = static_cast<int>(setting("STAND_IN_HIP_UNITS", 104)); break;
  case hipDeviceAttributeL2CacheSize: *value = 8 << 20; break;
  case hipDeviceAttributeMemoryClockRate: *value = 1'600'000; break;
  case hipDeviceAttributeMemoryBusWidth: *value = 4096; break;
  case hipDeviceAttributeIntegrated: *value = gpu_at(ordinal).is_apu && !is_rocm_5; break;
  case hipDeviceAttributeManagedMemory: *value = setting("STAND_IN_HIP_MANAGED", 1) != 0; break;
  case hipDeviceAttributePageableMemoryAccess: *value = gpu_at(ordinal).target_id.ends_with("xnack+"); break;
  case hipDeviceAttributeCooperativeLaunch:
  case hipDeviceAttributeEccEnabled:
  case hipDeviceAttributeHostNativeAtomicSupported: *value = 1; break;
  default: return noted(hipErrorInvalidValue);
  }
  return hipSuccess;
}

hipError_t hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr which, int from, int to) {
  ENTER();
  *value = which == hipDevP2PAttrNativeAtomicSupported || (!gpu_at(from).is_apu && !gpu_at(to).is_apu);
  return noted(from != to ? hipSuccess : hipErrorInvalidDevice);
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  ENTER();
  if (peer == current_device) return noted(hipErrorInvalidDevice);
  note_argument(current_device);
  note_argument(peer);
  return noted(gpu_at(current_device).peers.insert(peer).second ? hipSuccess : hipErrorPeerAccessAlreadyEnabled);
}

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, int ordinal) {
  ENTER();
  *context = &gpu_at(ordinal);
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() {
  ENTER();
  return hipSuccess;
}
