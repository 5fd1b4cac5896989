// The user's own events and memory objects, and the functions of `sycl::opencl` that need only the driver.

#include "backends/opencl/native_objects.hpp"

#include "backends/opencl/device.hpp"
#include "backends/opencl/query.hpp"
#include "errors/fail.hpp"

#include <sycl/interop.hpp>

namespace falx::backends::opencl {
namespace {

using event_callback = std::function<void(std::exception_ptr)>;

void CL_CALLBACK on_finished(cl_event /*event*/, cl_int status, void* data) {
  const std::unique_ptr<event_callback> then(static_cast<event_callback*>(data));
  std::exception_ptr failure;
  try {
    if (status < 0) raise(status, "the OpenCL event given to make_event");
  } catch (...) {
    failure = std::current_exception();
  }
  (*then)(failure);
}

void CL_CALLBACK on_destroyed(cl_mem /*memory*/, void* data) { delete static_cast<std::shared_ptr<void>*>(data); }

} // namespace

held_native native_objects::hold(native_kind kind, native_handle object) {
  m_device.interop().retain(kind, object);
  switch (kind) {
  case native_kind::event: return owned_event(reinterpret_cast<cl_event>(object));
  case native_kind::memory: return owned_buffer(reinterpret_cast<cl_mem>(object));
  case native_kind::kernel: return owned_kernel(reinterpret_cast<cl_kernel>(object));
  case native_kind::program: return owned_program(reinterpret_cast<cl_program>(object));
  default: FALX_UNREACHABLE();
  }
}

bool native_objects::when_finished(native_handle event, const event_callback& then) {
  const auto handle = reinterpret_cast<cl_event>(event);
  const auto ask = FALX_OPENCL_QUERY(clGetEventInfo, handle);
  const auto status = ask.get<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status == CL_COMPLETE) return false;
  auto kept = std::make_unique<event_callback>(then);
  if (status < 0) {
    on_finished(handle, status, kept.release());
    return true;
  }
  // The driver may hold the event's command back until its queue is flushed. A user event has no queue.
  if (const auto queue = ask.get<cl_command_queue>(CL_EVENT_COMMAND_QUEUE)) FALX_OPENCL(clFlush, queue);
  FALX_OPENCL(clSetEventCallback, handle, CL_COMPLETE, on_finished, kept.get());
  std::ignore = kept.release();
  return true;
}

std::size_t native_objects::size_of(native_handle memory, native_handle context) {
  const auto ask = FALX_OPENCL_QUERY(clGetMemObjectInfo, reinterpret_cast<cl_mem>(memory));
  if (ask.get<cl_context>(CL_MEM_CONTEXT) != reinterpret_cast<cl_context>(context))
    fail(sycl::errc::invalid, "make_buffer: the memory object is not of the sycl::context's OpenCL context");
  return ask.get<std::size_t>(CL_MEM_SIZE);
}

void native_objects::copy(native_handle queue, native_handle to, native_handle from, std::size_t bytes) {
  FALX_OPENCL(clEnqueueCopyBuffer, reinterpret_cast<cl_command_queue>(queue), reinterpret_cast<cl_mem>(from),
              reinterpret_cast<cl_mem>(to), 0, 0, bytes, 0, nullptr, nullptr);
}

void native_objects::keep_with(native_handle memory, const std::shared_ptr<void>& owner) {
  auto kept = std::make_unique<std::shared_ptr<void>>(owner);
  FALX_OPENCL(clSetMemObjectDestructorCallback, reinterpret_cast<cl_mem>(memory), on_destroyed, kept.get());
  std::ignore = kept.release();
}

} // namespace falx::backends::opencl

#define FALX_REFERENCE_COUNT(type, call, key)                                                                          \
  std::uint32_t falx::detail::opencl_reference_count(type object) {                                                    \
    return FALX_OPENCL_QUERY(call, object).get<cl_uint>(key);                                                          \
  }
FALX_REFERENCE_COUNT(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
#undef FALX_REFERENCE_COUNT

// An exception has no room for the result, since programs rely on its layout. But its text always names the result.
std::int32_t sycl::opencl::get_error_code(const exception& error) {
  constexpr std::string_view lead = "failed with ";
  std::string_view text = error.what();
  const std::size_t start = text.find(lead);
  if (start == std::string_view::npos) return CL_SUCCESS;
  text.remove_prefix(start + lead.size());
  return falx::backends::opencl::result_named(text.substr(0, text.find('\n')));
}
