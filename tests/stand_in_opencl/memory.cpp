// USM and SVM allocations, and which device each belongs to.

#include "machine.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>

namespace {

struct allocation {
  size_t bytes;
  cl_device_id owner; ///< Null for host memory and SVM.
};

struct allocation_table {
  std::mutex mutex;
  std::map<std::uintptr_t, allocation> by_address;
};

/// Never destroyed, since exit handlers still call the driver.
allocation_table& table() {
  static auto* const one = new allocation_table;
  return *one;
}

std::optional<allocation> containing(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const std::scoped_lock lock(table().mutex);
  auto found = table().by_address.upper_bound(address);
  if (found == table().by_address.begin()) return {};
  --found;
  return address - found->first < found->second.bytes ? std::optional(found->second) : std::nullopt;
}

bool lifts_limit(const cl_mem_properties_intel* properties) {
  for (; properties != nullptr && properties[0] != 0; properties += 2)
    if (properties[0] == 0x10001 && (properties[1] & 1 << 23) != 0) return true;
  return false;
}

void* refuse(cl_int reason, cl_int* result) {
  if (result != nullptr) *result = reason;
  return nullptr;
}

/// As Intel's driver does, it checks no size once the limit is lifted.
void* allocate(const char* call, cl_device_id owner, const cl_mem_properties_intel* properties, size_t size,
               cl_int* result) {
  if (stand_in::fails(call)) return refuse(CL_OUT_OF_RESOURCES, result);
  const cl_ulong limit = owner != nullptr ? owner->usual_allocation_bytes : cl_ulong{4} << 30;
  if (size > limit && !lifts_limit(properties)) return refuse(CL_INVALID_BUFFER_SIZE, result);
  void* memory = nullptr;
  if (posix_memalign(&memory, 128, size) != 0) return refuse(CL_OUT_OF_RESOURCES, result);
  if (result != nullptr) *result = CL_SUCCESS;
  ++stand_in::live;
  const std::scoped_lock lock(table().mutex);
  table().by_address[reinterpret_cast<std::uintptr_t>(memory)] = {size, owner};
  return memory;
}

} // namespace

std::string stand_in::check_copy(cl_device_id device, const void* to, const void* from, bool has_wait_list) {
  const std::string name = device->text(CL_DEVICE_NAME);
  if (!device->is_intel_gpu) return name;
  for (const auto& side : {containing(to), containing(from)}) {
    if (!side || side->owner == nullptr || side->owner->card == device->card) continue;
    std::fprintf(stderr, "a queue of %s was given the memory of another card\n", name.c_str());
    std::abort();
  }
  return name + (!has_wait_list && !containing(from) ? " early" : "");
}

void* clSVMAlloc(cl_context, cl_svm_mem_flags, size_t size, cl_uint) {
  return allocate(__func__, nullptr, nullptr, size, nullptr);
}

void* clHostMemAllocINTEL(cl_context, const cl_mem_properties_intel* properties, size_t size, cl_uint, cl_int* result) {
  return allocate(__func__, nullptr, properties, size, result);
}

void* clDeviceMemAllocINTEL(cl_context, cl_device_id device, const cl_mem_properties_intel* properties, size_t size,
                            cl_uint, cl_int* result) {
  return allocate(__func__, device, properties, size, result);
}

void* clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel* properties,
                            size_t size, cl_uint, cl_int* result) {
  if (!stand_in::is_associated(context, device)) return refuse(CL_INVALID_DEVICE, result);
  return allocate(__func__, device, properties, size, result);
}

cl_int clGetMemAllocInfoINTEL(cl_context, const void* pointer, cl_mem_info_intel key, size_t size, void* value,
                              size_t* needed) {
  STAND_IN_CALL();
  answers known;
  known.set(CL_MEM_ALLOC_DEVICE_INTEL, containing(pointer).value_or(allocation{}).owner);
  return known.reply(key, size, value, needed);
}

void clSVMFree(cl_context, void* memory) {
  const std::scoped_lock lock(table().mutex);
  table().by_address.erase(reinterpret_cast<std::uintptr_t>(memory));
  std::free(memory);
  --stand_in::live;
}

cl_int clMemFreeINTEL(cl_context context, void* memory) {
  clSVMFree(context, memory);
  return CL_SUCCESS;
}
