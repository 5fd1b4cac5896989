#include "backends/opencl/interop.hpp"

#include "backends/opencl/device.hpp"
#include "backends/opencl/query.hpp"

namespace falx::backends::opencl {

native_handle interop::native_platform() { return reinterpret_cast<native_handle>(m_device.platform().id()); }

native_handle interop::native_device() { return reinterpret_cast<native_handle>(m_device.id()); }

native_handle interop::native_context() { return reinterpret_cast<native_handle>(m_device.context()); }

void interop::retain(native_kind kind, native_handle object) {
  switch (kind) {
  case native_kind::device: return FALX_OPENCL(clRetainDevice, reinterpret_cast<cl_device_id>(object));
  case native_kind::context: return FALX_OPENCL(clRetainContext, reinterpret_cast<cl_context>(object));
  case native_kind::queue: return FALX_OPENCL(clRetainCommandQueue, reinterpret_cast<cl_command_queue>(object));
  case native_kind::event: return FALX_OPENCL(clRetainEvent, reinterpret_cast<cl_event>(object));
  case native_kind::memory: return FALX_OPENCL(clRetainMemObject, reinterpret_cast<cl_mem>(object));
  case native_kind::kernel: return FALX_OPENCL(clRetainKernel, reinterpret_cast<cl_kernel>(object));
  case native_kind::program: return FALX_OPENCL(clRetainProgram, reinterpret_cast<cl_program>(object));
  }
}

// USM and SVM belong to one context, so another context works only on a device that reaches all of the process's
// memory.
held_native interop::adopt_context(native_handle given) {
  const auto handle = reinterpret_cast<cl_context>(given);
  const auto members = FALX_OPENCL_QUERY(clGetContextInfo, handle).list<cl_device_id>(CL_CONTEXT_DEVICES);
  if (std::ranges::count(members, m_device.id()) == 0 ||
      (!m_device.facts().shares_process_memory && handle != m_device.context()))
    return {};
  return opencl::retain(handle);
}

held_native interop::new_queue_in(native_handle given) {
  const auto handle = reinterpret_cast<cl_context>(given);
  if (handle == m_device.context() || m_device.is_sub_device()) return {};
  return make_queue(handle, m_device.id());
}

native_handle interop::adopt_queue(native_handle queue) {
  const auto handle = reinterpret_cast<cl_command_queue>(queue);
  return FALX_OPENCL_QUERY(clGetCommandQueueInfo, handle).get<cl_device_id>(CL_QUEUE_DEVICE) == m_device.id() ? queue
                                                                                                              : 0;
}

// A buffer that is made on USM or SVM has that memory as its storage.
held_native interop::native_memory(native_handle context, void* start, std::size_t bytes) {
  return owned_buffer(FALX_OPENCL_CREATE(clCreateBuffer, reinterpret_cast<cl_context>(context),
                                         CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, start));
}

} // namespace falx::backends::opencl
