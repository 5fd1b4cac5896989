// The calls that need a context. Every command is done by the time that it has been queued.

#include "machine.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>

namespace {

struct counted : answers {
  counted() { ++stand_in::live; }
  ~counted() { --stand_in::live; }
  std::atomic<int> references = 1;
};

} // namespace

struct _cl_context : counted {
  std::vector<cl_device_id> devices;
};
struct _cl_command_queue : counted {
  cl_device_id device = nullptr;
};
struct _cl_event : counted {};
struct _cl_program : counted {};
struct _cl_kernel : counted {};

struct _cl_mem : counted {
  ~_cl_mem() {
    if (on_destroyed) on_destroyed();
  }

  std::vector<char> own_bytes;
  void* bytes = nullptr;
  std::function<void()> on_destroyed;
};

namespace {

template <typename Object> Object* make(const char* call, cl_int* result, const std::string& details = {}) {
  const bool failing = stand_in::fails(call, details);
  if (result != nullptr) *result = failing ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  return failing ? nullptr : new Object;
}

template <typename Object> cl_int release(Object* object) {
  if (--object->references == 0) delete object;
  return CL_SUCCESS;
}

/// The device's clock runs an hour ahead of the host's.
cl_int complete(cl_event* event) {
  if (event == nullptr) return CL_SUCCESS;
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch() + std::chrono::hours(1);
  *event = new _cl_event;
  (*event)->set(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int{CL_COMPLETE});
  (*event)->set(CL_PROFILING_COMMAND_QUEUED, now.count());
  (*event)->set(CL_PROFILING_COMMAND_START, now.count());
  (*event)->set(CL_PROFILING_COMMAND_END, now.count());
  return CL_SUCCESS;
}

void set_built(cl_program program, cl_program_binary_type type) {
  program->set(CL_PROGRAM_BINARY_TYPE, type);
  program->set(CL_PROGRAM_BUILD_STATUS, cl_int{type == CL_PROGRAM_BINARY_TYPE_NONE ? CL_BUILD_NONE : CL_BUILD_SUCCESS});
}

/// Returns " sub-groups of N" if the module has that execution mode.
std::string sub_group_size_in(const void* code, size_t bytes) {
  constexpr std::uint32_t execution_mode = 4 << 16 | 16;
  constexpr std::uint32_t sub_group_size = 35;
  const auto* words = static_cast<const std::uint32_t*>(code);
  for (size_t at = 5; at + 3 < bytes / 4; at += words[at] >> 16)
    if (words[at] == execution_mode && words[at + 2] == sub_group_size)
      return " sub-groups of " + std::to_string(words[at + 3]);
  return {};
}

cl_int fill(void* destination, const void* pattern, size_t unit, size_t size, cl_event* event) {
  if (unit > 128 || (unit & (unit - 1)) != 0 || (reinterpret_cast<size_t>(destination) | size) % unit != 0)
    return CL_INVALID_VALUE;
  for (size_t at = 0; at < size; at += unit) std::memcpy(static_cast<char*>(destination) + at, pattern, unit);
  return complete(event);
}

} // namespace

bool stand_in::is_associated(cl_context context, cl_device_id device) {
  return std::ranges::count(context->devices, device) != 0;
}

#define COUNTED(Type, Name)                                                                                            \
  cl_int clRetain##Name(Type object) {                                                                                 \
    STAND_IN_CALL();                                                                                                   \
    ++object->references;                                                                                              \
    return CL_SUCCESS;                                                                                                 \
  }                                                                                                                    \
  cl_int clRelease##Name(Type object) { return release(object); }
COUNTED(cl_context, Context)
COUNTED(cl_command_queue, CommandQueue)
COUNTED(cl_event, Event)
COUNTED(cl_mem, MemObject)
COUNTED(cl_program, Program)
COUNTED(cl_kernel, Kernel)

#define QUERY(name, ...)                                                                                               \
  cl_int name(__VA_ARGS__, cl_uint key, size_t size, void* value, size_t* needed) {                                    \
    STAND_IN_CALL();                                                                                                   \
    return object->reply(key, size, value, needed);                                                                    \
  }
QUERY(clGetContextInfo, cl_context object)
QUERY(clGetCommandQueueInfo, cl_command_queue object)
QUERY(clGetEventInfo, cl_event object)
QUERY(clGetMemObjectInfo, cl_mem object)
QUERY(clGetKernelInfo, cl_kernel object)
QUERY(clGetProgramInfo, cl_program object)
QUERY(clGetEventProfilingInfo, cl_event object)
QUERY(clGetProgramBuildInfo, cl_program object, cl_device_id)
QUERY(clGetKernelWorkGroupInfo, cl_kernel object, cl_device_id)

#define NOTHING_TO_DO(name, ...)                                                                                       \
  cl_int name(__VA_ARGS__) {                                                                                           \
    STAND_IN_CALL();                                                                                                   \
    return CL_SUCCESS;                                                                                                 \
  }
NOTHING_TO_DO(clRetainDevice, cl_device_id)
NOTHING_TO_DO(clFlush, cl_command_queue)
NOTHING_TO_DO(clFinish, cl_command_queue)
NOTHING_TO_DO(clWaitForEvents, cl_uint, const cl_event*)
NOTHING_TO_DO(clSetKernelArg, cl_kernel, cl_uint, size_t, const void*)
NOTHING_TO_DO(clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void*)
NOTHING_TO_DO(clSetKernelArgMemPointerINTEL, cl_kernel, cl_uint, const void*)

cl_int clBuildProgram(cl_program program, cl_uint, const cl_device_id*, const char* options,
                      void (*)(cl_program, void*), void*) {
  STAND_IN_CALL(options);
  set_built(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint, const cl_device_id*, const char*, cl_uint, const cl_program*,
                        const char**, void (*)(cl_program, void*), void*) {
  STAND_IN_CALL();
  set_built(program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context, cl_uint, const cl_device_id*, const char*, cl_uint, const cl_program* parts,
                         void (*)(cl_program, void*), void*, cl_int* result) {
  auto* program = make<_cl_program>(__func__, result);
  if (program == nullptr) return nullptr;
  static_cast<answers&>(*program) = *parts[0];
  set_built(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  return program;
}

#define COMMAND(name, effect, ...)                                                                                     \
  cl_int name(__VA_ARGS__, cl_uint, const cl_event*, cl_event* event) {                                                \
    STAND_IN_CALL();                                                                                                   \
    return effect;                                                                                                     \
  }
COMMAND(clEnqueueMarkerWithWaitList, complete(event), cl_command_queue)
COMMAND(clEnqueueBarrierWithWaitList, complete(event), cl_command_queue)
COMMAND(clEnqueueMigrateMemINTEL, complete(event), cl_command_queue, const void*, size_t, cl_mem_migration_flags)
COMMAND(clEnqueueNDRangeKernel, complete(event), cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*,
        const size_t*)
COMMAND(clEnqueueSVMMemcpy, (std::memcpy(to, from, size), complete(event)), cl_command_queue, cl_bool, void* to,
        const void* from, size_t size)
COMMAND(clEnqueueCopyBuffer, (std::memcpy(to->bytes, from->bytes, size), complete(event)), cl_command_queue,
        cl_mem from, cl_mem to, size_t, size_t, size_t size)
COMMAND(clEnqueueMemFillINTEL, fill(to, pattern, unit, size, event), cl_command_queue, void* to, const void* pattern,
        size_t unit, size_t size)
COMMAND(clEnqueueSVMMemFill, fill(to, pattern, unit, size, event), cl_command_queue, void* to, const void* pattern,
        size_t unit, size_t size)

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool, void* to, const void* from, size_t size, cl_uint waits,
                            const cl_event*, cl_event* event) {
  STAND_IN_CALL(stand_in::check_copy(queue->device, to, from, waits != 0));
  std::memcpy(to, from, size);
  return complete(event);
}

cl_context clCreateContext(const cl_context_properties*, cl_uint count, const cl_device_id* devices,
                           void (*)(const char*, const void*, size_t, void*), void*, cl_int* result) {
  std::string names;
  for (cl_uint i = 0; i < count; ++i) names += (i == 0 ? "" : " ") + devices[i]->text(CL_DEVICE_NAME);
  auto* context = make<_cl_context>(__func__, result, names);
  if (context != nullptr) context->devices.assign(devices, devices + count);
  return context;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties, cl_int* result) {
  if (!stand_in::is_associated(context, device)) {
    if (result != nullptr) *result = CL_INVALID_DEVICE;
    return nullptr;
  }
  auto* queue = make<_cl_command_queue>(__func__, result, device->text(CL_DEVICE_NAME));
  if (queue == nullptr) return nullptr;
  queue->device = device;
  queue->set(CL_QUEUE_CONTEXT, context);
  queue->set(CL_QUEUE_DEVICE, device);
  queue->set(CL_QUEUE_PROPERTIES, properties != nullptr && properties[0] == CL_QUEUE_PROPERTIES ? properties[1] : 0);
  return queue;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* result) {
  auto* memory = make<_cl_mem>(__func__, result);
  if (memory == nullptr) return nullptr;
  memory->own_bytes.resize((flags & CL_MEM_USE_HOST_PTR) != 0 ? 0 : size);
  memory->bytes = memory->own_bytes.empty() ? host : memory->own_bytes.data();
  memory->set(CL_MEM_CONTEXT, context);
  memory->set(CL_MEM_SIZE, size);
  return memory;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void (*callback)(cl_mem, void*), void* data) {
  STAND_IN_CALL();
  memory->on_destroyed = [=] { callback(memory, data); };
  return CL_SUCCESS;
}

cl_program clCreateProgramWithIL(cl_context context, const void* code, size_t bytes, cl_int* result) {
  const size_t hash = std::hash<std::string_view>{}({static_cast<const char*>(code), bytes});
  auto* program = make<_cl_program>(__func__, result, std::to_string(hash) + sub_group_size_in(code, bytes));
  if (program == nullptr) return nullptr;
  program->set_text(CL_PROGRAM_BUILD_LOG, "the stand-in's build log");
  program->set(CL_PROGRAM_CONTEXT, context);
  program->set(CL_PROGRAM_DEVICES, context->devices.front());
  set_built(program, CL_PROGRAM_BINARY_TYPE_NONE);
  return program;
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* result) {
  auto* kernel = make<_cl_kernel>(__func__, result, name);
  if (kernel == nullptr) return nullptr;
  kernel->set(CL_KERNEL_PROGRAM, program);
  kernel->set(CL_KERNEL_NUM_ARGS, cl_uint{2});
  kernel->set(CL_KERNEL_WORK_GROUP_SIZE, size_t{1024});
  kernel->set(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size_t{16});
  return kernel;
}

/// Every program has one kernel.
cl_int clCreateKernelsInProgram(cl_program program, cl_uint, cl_kernel* kernels, cl_uint* count) {
  STAND_IN_CALL();
  cl_int result = CL_SUCCESS;
  if (count != nullptr) *count = 1;
  if (kernels != nullptr) *kernels = clCreateKernel(program, "only", &result);
  return result;
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id, cl_kernel_sub_group_info key, size_t, const void*,
                               size_t size, void* value, size_t* needed) {
  STAND_IN_CALL();
  return kernel->reply(key, size, value, needed);
}

cl_int clSetKernelExecInfo(cl_kernel, cl_kernel_exec_info key, size_t size, const void*) {
  STAND_IN_CALL(key == CL_KERNEL_EXEC_INFO_SVM_PTRS ? std::to_string(size / sizeof(void*)) + " pointers" : "indirect");
  return CL_SUCCESS;
}

cl_int clSetEventCallback(cl_event event, cl_int, void (*callback)(cl_event, cl_int, void*), void* data) {
  STAND_IN_CALL();
  callback(event, CL_COMPLETE, data);
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id, const char* name) {
  if (stand_in::fails(__func__)) return nullptr;
#define OFFER(function)                                                                                                \
  if (std::strcmp(name, #function) == 0) return reinterpret_cast<void*>(&(function))
  OFFER(clHostMemAllocINTEL);
  OFFER(clDeviceMemAllocINTEL);
  OFFER(clSharedMemAllocINTEL);
  OFFER(clMemFreeINTEL);
  OFFER(clGetMemAllocInfoINTEL);
  OFFER(clEnqueueMemcpyINTEL);
  OFFER(clEnqueueMemFillINTEL);
  OFFER(clEnqueueMigrateMemINTEL);
  OFFER(clSetKernelArgMemPointerINTEL);
  return nullptr;
}
