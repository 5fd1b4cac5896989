#pragma once

// A context's memory, through Intel's USM extension or else through SVM.

#include "backends/backend.hpp"
#include "backends/opencl/driver.hpp"

#include <mutex>
#include <unordered_map>

namespace falx::backends::opencl {

/// Each of the first three is true only if it holds for every device of a context.
struct memory_traits {
  bool intel_usm = true;
  bool reached_unannounced = true; ///< Kernels may use memory that the driver has not been told of.
  bool atomics = true;
  bool has_intel_gpu = false;
  std::uint64_t usual_allocation_bytes = UINT64_MAX; ///< A larger allocation needs a flag, which Intel's GPUs have.
};

class memory {
public:
  /// The size of OpenCL's largest type, which bounds both alignments and fill patterns.
  static constexpr std::size_t largest_type = 128;

  virtual ~memory() = default;

  /// Returns null if there is not enough memory.
  void* allocate(cl_device_id device, memory_kind kind, std::size_t bytes, std::size_t alignment);
  void release(void* pointer);

  /// Returns the device for which the memory was allocated. It is null for host memory, and if the driver cannot tell.
  virtual cl_device_id owner_of(const void* /*pointer*/) { return nullptr; }

  /// `done` may be null.
  virtual void copy(cl_command_queue queue, void* destination, const void* source, std::size_t bytes,
                    cl_event* done) = 0;
  /// The pattern's size is a power of two up to `largest_type`, and the destination is aligned to it.
  virtual void fill(cl_command_queue queue, void* destination, std::span<const std::byte> pattern,
                    std::size_t bytes) = 0;
  virtual void prefetch(cl_command_queue queue, const void* pointer, std::size_t bytes) = 0;
  virtual void set_argument(cl_kernel kernel, cl_uint index, const void* pointer) = 0;
  /// Lets the kernel's next launch reach every allocation. The caller keeps `state` with the kernel, 0 at first.
  virtual void announce(cl_kernel kernel, std::uint64_t& state) = 0;

private:
  /// Aligned to `largest_type`. Returns null if there is not enough memory.
  virtual void* obtain(cl_device_id device, memory_kind kind, std::size_t bytes) = 0;
  virtual void give_back(void* pointer) = 0;

  std::mutex m_mutex;
  std::unordered_map<void*, void*> m_origins; ///< The driver's pointer for each over-aligned allocation.
};

std::unique_ptr<memory> make_memory(cl_platform_id platform, cl_context context, memory_traits traits);

} // namespace falx::backends::opencl
