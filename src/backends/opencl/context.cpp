#include "backends/opencl/context.hpp"

#include "support/driver_scope.hpp"

namespace falx::backends::opencl {

void platform_context::include(cl_device_id device, const device_facts& facts) {
  m_devices.push_back(device);
  m_traits.intel_usm &= facts.intel_usm;
  m_traits.reached_unannounced &= facts.shares_process_memory;
  m_traits.atomics &= (facts.description.aspects & image::bit(sycl::aspect::usm_atomic_shared_allocations)) != 0;
}

owned_context platform_context::open_for(std::span<const cl_device_id> devices) const {
  const support::driver_scope starting;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(m_platform),
                                              0};
  return owned_context(
      FALX_OPENCL_CREATE(clCreateContext, properties, devices.size(), devices.data(), nullptr, nullptr));
}

platform_context::opened& platform_context::open() {
  if (m_is_open.load(std::memory_order_acquire)) return m_opened;
  const std::scoped_lock lock(m_mutex);
  if (m_opened.memory == nullptr) {
    m_opened.context = open_for(m_devices);
    m_opened.memory = make_memory(m_platform, m_opened.context.get(), m_traits);
    m_is_open.store(true, std::memory_order_release);
  }
  return m_opened;
}

owned_queue make_queue(cl_context context, cl_device_id device) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  return owned_queue(FALX_OPENCL_CREATE(clCreateCommandQueueWithProperties, context, device, properties));
}

owned_context retain(cl_context context) {
  FALX_OPENCL(clRetainContext, context);
  return owned_context(context);
}

} // namespace falx::backends::opencl
