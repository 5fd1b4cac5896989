#pragma once

#include "backends/opencl/facts.hpp"
#include "backends/opencl/memory.hpp"

#include <atomic>
#include <mutex>

namespace falx::backends::opencl {

/// The one context of a platform's usable devices, opened when first needed. OpenCL shares memory and events only
/// within a context, and cannot add a device to one later.
class platform_context {
public:
  explicit platform_context(cl_platform_id platform) : m_platform(platform) {}

  /// Adds a device to the context. Call this only during discovery.
  void include(cl_device_id device, const device_facts& facts);

  cl_platform_id id() const { return m_platform; }
  cl_context get() { return open().context.get(); }
  opencl::memory& memory() { return *open().memory; }
  /// Creates a separate context, for a sub-device that the driver does not accept in this one.
  owned_context open_for(std::span<const cl_device_id> devices) const;

private:
  struct opened {
    owned_context context;
    std::unique_ptr<opencl::memory> memory;
  };

  opened& open();

  cl_platform_id m_platform;
  std::vector<cl_device_id> m_devices;
  memory_traits m_traits;
  std::mutex m_mutex;
  opened m_opened;
  std::atomic<bool> m_is_open = false; ///< Lets launches read `m_opened` without the lock.
};

/// Creates an in-order queue with profiling enabled.
owned_queue make_queue(cl_context context, cl_device_id device);

owned_context retain(cl_context context);

} // namespace falx::backends::opencl
