#include "backends/opencl/memory.hpp"

#include "backends/opencl/marker.hpp"
#include "errors/fail.hpp"

#include <unordered_set>

namespace falx::backends::opencl {
namespace {

// These are from the private header of Intel's GPU driver, and its guide to allocations greater than 4 GB.
constexpr cl_mem_properties_intel mem_flags_intel = 0x10001;
constexpr cl_mem_properties_intel allow_unrestricted_size = 1 << 23;
constexpr cl_mem_properties_intel unrestricted[] = {mem_flags_intel, allow_unrestricted_size, 0};

class intel_usm final : public memory {
public:
  intel_usm(cl_platform_id platform, cl_context context, memory_traits traits)
      : m_platform(platform), m_context(context), m_traits(traits) {}

  cl_device_id owner_of(const void* pointer) override {
    cl_device_id owner = nullptr;
    check(m_describe(m_context, pointer, CL_MEM_ALLOC_DEVICE_INTEL, sizeof(cl_device_id), &owner, nullptr),
          "clGetMemAllocInfoINTEL");
    return owner;
  }

  // Without a wait list, Intel's GPU driver may read plain host memory during the call, before the queue's earlier
  // commands have written it.
  void copy(cl_command_queue queue, void* destination, const void* source, std::size_t bytes, cl_event* done) override {
    const owned_event earlier = m_traits.has_intel_gpu ? end_of(queue) : nullptr;
    cl_event waits[] = {earlier.get()};
    check(m_copy(queue, CL_FALSE, destination, source, bytes, earlier ? 1 : 0, earlier ? waits : nullptr, done),
          "clEnqueueMemcpyINTEL");
  }

  void fill(cl_command_queue queue, void* destination, std::span<const std::byte> pattern, std::size_t bytes) override {
    check(m_fill(queue, destination, pattern.data(), pattern.size(), bytes, 0, nullptr, nullptr),
          "clEnqueueMemFillINTEL");
  }

  // The result is ignored: a driver may refuse the hint for memory that cannot move, and that does no harm.
  void prefetch(cl_command_queue queue, const void* pointer, std::size_t bytes) override {
    if (!m_traits.reached_unannounced) m_migrate(queue, pointer, bytes, 0, 0, nullptr, nullptr);
  }

  void set_argument(cl_kernel kernel, cl_uint index, const void* pointer) override {
    check(m_set_argument(kernel, index, pointer), "clSetKernelArgMemPointerINTEL");
  }

  void announce(cl_kernel kernel, std::uint64_t& state) override {
    if (state != 0 || m_traits.reached_unannounced) return;
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind :
         {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      FALX_OPENCL(clSetKernelExecInfo, kernel, kind, sizeof yes, &yes);
    state = 1;
  }

private:
  void* obtain(cl_device_id device, memory_kind kind, std::size_t bytes) override {
    static_cast<void>(driver()); // Throws in a forked child.
    const auto* const flags =
        m_traits.has_intel_gpu && bytes > m_traits.usual_allocation_bytes ? unrestricted : nullptr;
    cl_int result = CL_SUCCESS;
    void* const pointer = kind == memory_kind::host     ? m_host(m_context, flags, bytes, 0, &result)
                          : kind == memory_kind::device ? m_device(m_context, device, flags, bytes, 0, &result)
                                                        : m_shared(m_context, device, flags, bytes, 0, &result);
    if (result == CL_INVALID_BUFFER_SIZE || result == CL_OUT_OF_RESOURCES || result == CL_OUT_OF_HOST_MEMORY ||
        result == CL_MEM_OBJECT_ALLOCATION_FAILURE)
      return nullptr;
    check(result, kind == memory_kind::host     ? "clHostMemAllocINTEL"
                  : kind == memory_kind::device ? "clDeviceMemAllocINTEL"
                                                : "clSharedMemAllocINTEL");
    return pointer;
  }

  void give_back(void* pointer) override { check(m_free(m_context, pointer), "clMemFreeINTEL"); }

  void* find(const char* name) const {
    void* const function = driver().clGetExtensionFunctionAddressForPlatform(m_platform, name);
    if (function == nullptr)
      fail(sycl::errc::runtime, "the OpenCL driver lists cl_intel_unified_shared_memory, but lacks {}", name);
    return function;
  }

  cl_platform_id m_platform;
  cl_context m_context;
  memory_traits m_traits;
#define FALX_EXTENSION(member, name) decltype(&::name) member = reinterpret_cast<decltype(&::name)>(find(#name))
  FALX_EXTENSION(m_host, clHostMemAllocINTEL);
  FALX_EXTENSION(m_device, clDeviceMemAllocINTEL);
  FALX_EXTENSION(m_shared, clSharedMemAllocINTEL);
  FALX_EXTENSION(m_free, clMemFreeINTEL);
  FALX_EXTENSION(m_describe, clGetMemAllocInfoINTEL);
  FALX_EXTENSION(m_copy, clEnqueueMemcpyINTEL);
  FALX_EXTENSION(m_fill, clEnqueueMemFillINTEL);
  FALX_EXTENSION(m_migrate, clEnqueueMigrateMemINTEL);
  FALX_EXTENSION(m_set_argument, clSetKernelArgMemPointerINTEL);
#undef FALX_EXTENSION
};

/// Device memory is coarse-grained, and the other kinds are fine-grained.
class svm final : public memory {
public:
  svm(cl_context context, memory_traits traits) : m_context(context), m_traits(traits) {}

  void copy(cl_command_queue queue, void* destination, const void* source, std::size_t bytes, cl_event* done) override {
    FALX_OPENCL(clEnqueueSVMMemcpy, queue, CL_FALSE, destination, source, bytes, 0, nullptr, done);
  }

  void fill(cl_command_queue queue, void* destination, std::span<const std::byte> pattern, std::size_t bytes) override {
    FALX_OPENCL(clEnqueueSVMMemFill, queue, destination, pattern.data(), pattern.size(), bytes, 0, nullptr, nullptr);
  }

  void prefetch(cl_command_queue, const void*, std::size_t) override {}

  void set_argument(cl_kernel kernel, cl_uint index, const void* pointer) override {
    FALX_OPENCL(clSetKernelArgSVMPointer, kernel, index, pointer);
  }

  // Any allocation may hold a pointer to any other, so the driver is given them all, whenever they have changed.
  void announce(cl_kernel kernel, std::uint64_t& state) override {
    if (m_traits.reached_unannounced) return;
    const std::scoped_lock lock(m_mutex);
    if (state == m_changes || m_live.empty()) return;
    const std::vector<void*> all(m_live.begin(), m_live.end());
    FALX_OPENCL(clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, all.size() * sizeof(void*), all.data());
    state = m_changes;
  }

private:
  void* obtain(cl_device_id, memory_kind kind, std::size_t bytes) override {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (kind != memory_kind::device)
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER | (m_traits.atomics ? CL_MEM_SVM_ATOMICS : 0);
    void* const pointer = driver().clSVMAlloc(m_context, flags, bytes, 0);
    if (pointer == nullptr) return nullptr;
    const std::scoped_lock lock(m_mutex);
    m_live.insert(pointer);
    ++m_changes;
    return pointer;
  }

  void give_back(void* pointer) override {
    std::unique_lock lock(m_mutex);
    m_live.erase(pointer);
    ++m_changes;
    lock.unlock();
    driver().clSVMFree(m_context, pointer);
  }

  cl_context m_context;
  memory_traits m_traits;
  std::mutex m_mutex;
  std::unordered_set<void*> m_live;
  std::uint64_t m_changes = 0;
};

} // namespace

void* memory::allocate(cl_device_id device, memory_kind kind, std::size_t bytes, std::size_t alignment) {
  if (alignment <= largest_type) return obtain(device, kind, bytes);
  std::size_t room = 0;
  if (__builtin_add_overflow(bytes, alignment, &room)) return nullptr;
  void* const origin = obtain(device, kind, room);
  if (origin == nullptr) return nullptr;
  void* aligned = origin;
  std::align(alignment, bytes, aligned, room);
  const std::scoped_lock lock(m_mutex);
  m_origins.emplace(aligned, origin);
  return aligned;
}

void memory::release(void* pointer) {
  if (forked()) return;
  {
    const std::scoped_lock lock(m_mutex);
    if (const auto moved = m_origins.extract(pointer)) pointer = moved.mapped();
  }
  give_back(pointer);
}

std::unique_ptr<memory> make_memory(cl_platform_id platform, cl_context context, memory_traits traits) {
  if (traits.intel_usm) return std::make_unique<intel_usm>(platform, context, traits);
  return std::make_unique<svm>(context, traits);
}

} // namespace falx::backends::opencl
