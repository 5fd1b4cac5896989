// The user's own kernels and programs.

#include "backends/opencl/device.hpp"
#include "backends/opencl/native_objects.hpp"
#include "backends/opencl/query.hpp"
#include "errors/fail.hpp"
#include "support/driver_scope.hpp"

namespace falx::backends::opencl {
namespace {

/// A cl_kernel holds one set of arguments at a time, and several devices or `sycl::kernel` objects may share it.
[[clang::no_destroy]] constinit std::mutex launching;

class native_kernel final : public loaded_kernel {
public:
  explicit native_kernel(native_handle handle) : m_handle(handle) {}
  native_handle native() override { return m_handle; }

private:
  native_handle m_handle;
};

/// Compiles and links programs for some devices.
class program_builder {
public:
  explicit program_builder(std::span<const native_handle> devices) {
    for (const native_handle each : devices) m_devices.push_back(reinterpret_cast<cl_device_id>(each));
  }

  void compile(cl_program program) const {
    check_build(driver().clCompileProgram(program, m_devices.size(), m_devices.data(), "", 0, nullptr, nullptr, nullptr,
                                          nullptr),
                "clCompileProgram", program);
  }

  void build(cl_program program) const {
    check_build(driver().clBuildProgram(program, m_devices.size(), m_devices.data(), "", nullptr, nullptr),
                "clBuildProgram", program);
  }

  owned_program link(const std::vector<cl_program>& parts) const {
    const auto context = FALX_OPENCL_QUERY(clGetProgramInfo, parts.front()).get<cl_context>(CL_PROGRAM_CONTEXT);
    cl_int result = CL_SUCCESS;
    owned_program linked(driver().clLinkProgram(context, m_devices.size(), m_devices.data(), "", parts.size(),
                                                parts.data(), nullptr, nullptr, &result));
    check_build(result, "clLinkProgram", linked.get());
    return linked;
  }

private:
  void check_build(cl_int result, std::string_view call, cl_program program) const {
    if (result == CL_SUCCESS) return;
    std::string log;
    for (cl_device_id each : m_devices)
      if (program != nullptr) log += FALX_OPENCL_QUERY(clGetProgramBuildInfo, program, each).text(CL_PROGRAM_BUILD_LOG);
    fail(sycl::errc::build, "{} failed with {}\n{}", call, name_of(result), log);
  }

  std::vector<cl_device_id> m_devices;
  support::driver_scope m_starting;
};

} // namespace

native_kernel_facts native_objects::describe(native_handle kernel) {
  const auto handle = reinterpret_cast<cl_kernel>(kernel);
  const auto ask = FALX_OPENCL_QUERY(clGetKernelInfo, handle);
  native_kernel_facts facts{ask.text(CL_KERNEL_FUNCTION_NAME), ask.text(CL_KERNEL_ATTRIBUTES),
                            ask.get<cl_uint>(CL_KERNEL_NUM_ARGS)};
  std::ranges::copy(FALX_OPENCL_QUERY(clGetKernelWorkGroupInfo, handle, m_device.id())
                        .get_or(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{}),
                    facts.required_group_size.begin());
  return facts;
}

native_handle native_objects::program_of(native_handle kernel) {
  return FALX_OPENCL_QUERY(clGetKernelInfo, reinterpret_cast<cl_kernel>(kernel)).get<native_handle>(CL_KERNEL_PROGRAM);
}

std::unique_ptr<loaded_kernel> native_objects::load(native_handle kernel) {
  const auto handle = reinterpret_cast<cl_kernel>(kernel);
  const auto ask = FALX_OPENCL_QUERY(clGetKernelWorkGroupInfo, handle, m_device.id());
  auto loaded = std::make_unique<native_kernel>(kernel);
  const auto group = ask.get<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE);
  std::size_t sub_group = 1;
  if (m_device.facts().has_sub_groups)
    FALX_OPENCL(clGetKernelSubGroupInfo, handle, m_device.id(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group,
                &group, sizeof sub_group, &sub_group, nullptr);
  loaded->max_group_size = group;
  loaded->sub_group_size = sub_group;
  loaded->private_bytes = ask.get_or<cl_ulong>(CL_KERNEL_PRIVATE_MEM_SIZE, 0);
  return loaded;
}

void native_objects::run(native_handle queue, const native_launch& launch) {
  const auto kernel = reinterpret_cast<cl_kernel>(launch.kernel);
  const auto commands = reinterpret_cast<cl_command_queue>(queue);
  const auto context = FALX_OPENCL_QUERY(clGetCommandQueueInfo, commands).get<native_handle>(CL_QUEUE_CONTEXT);
  memory& usm = m_device.platform().memory();
  // The driver keeps these for as long as the launch needs them.
  std::vector<held_native> buffers;

  const std::scoped_lock lock(launching);
  for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
    const native_argument& argument = launch.arguments[index];
    const auto set = [&](std::size_t bytes, const void* value) {
      if (const cl_int result = driver().clSetKernelArg(kernel, index, bytes, value); result != CL_SUCCESS)
        fail(sycl::errc::kernel_argument, "clSetKernelArg, for argument {}, failed with {}", index, name_of(result));
    };
    using enum native_argument::kind;
    if (argument.is == value) {
      set(argument.value.size(), argument.value.data());
    } else if (argument.is == local) {
      set(std::max<std::size_t>(argument.bytes, 1), nullptr);
    } else if (argument.is != unset && argument.address == nullptr) {
      set(sizeof(cl_mem), nullptr);
    } else if (argument.is == pointer) {
      usm.set_argument(kernel, index, argument.address);
    } else if (argument.is == buffer) {
      buffers.push_back(m_device.interop().native_memory(context, argument.address, argument.bytes));
      const native_handle handle = handle_of(buffers.back());
      set(sizeof handle, &handle);
    }
  }
  std::uint64_t announced = 0;
  usm.announce(kernel, announced);
  FALX_OPENCL(clEnqueueNDRangeKernel, commands, kernel, launch.dimensions, nullptr, launch.global_size.data(),
              launch.local_size ? launch.local_size->data() : nullptr, 0, nullptr, nullptr);
}

bool native_objects::accepts(native_handle program, native_handle context) {
  const auto ask = FALX_OPENCL_QUERY(clGetProgramInfo, reinterpret_cast<cl_program>(program));
  return ask.get<native_handle>(CL_PROGRAM_CONTEXT) == context &&
         std::ranges::count(ask.list<cl_device_id>(CL_PROGRAM_DEVICES), m_device.id()) != 0;
}

program_state native_objects::state_of(native_handle program) {
  const auto type = FALX_OPENCL_QUERY(clGetProgramBuildInfo, reinterpret_cast<cl_program>(program), m_device.id())
                        .get<cl_program_binary_type>(CL_PROGRAM_BINARY_TYPE);
  if (type == CL_PROGRAM_BINARY_TYPE_NONE) return program_state::input;
  return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? program_state::executable : program_state::object;
}

std::vector<held_native> native_objects::advance(std::vector<held_native> programs, program_state wanted,
                                                 std::span<const native_handle> devices) {
  if (wanted == program_state::input) return programs;
  const program_builder builder(devices);
  std::vector<held_native> results;
  std::vector<cl_program> unlinked;
  const auto is_finished = [this](const held_native& each) {
    return state_of(handle_of(each)) == program_state::executable;
  };
  const bool builds_one = wanted == program_state::executable &&
                          std::cmp_equal(std::ranges::count_if(programs, is_finished) + 1, programs.size());
  for (const held_native& each : programs) {
    const auto program = static_cast<cl_program>(each.get());
    const program_state state = state_of(handle_of(each));
    if (state == program_state::input) builds_one ? builder.build(program) : builder.compile(program);
    // A program that was made from an executable binary has yet to be built.
    if (state == program_state::executable &&
        FALX_OPENCL_QUERY(clGetProgramBuildInfo, program, m_device.id()).get<cl_int>(CL_PROGRAM_BUILD_STATUS) ==
            CL_BUILD_NONE)
      builder.build(program);
    if (wanted == program_state::executable && !is_finished(each))
      unlinked.push_back(program);
    else
      results.push_back(each);
  }
  if (!unlinked.empty()) results.emplace_back(builder.link(unlinked));
  return results;
}

std::vector<held_native> native_objects::kernels_of(native_handle program) {
  const auto handle = reinterpret_cast<cl_program>(program);
  cl_uint count = 0;
  FALX_OPENCL(clCreateKernelsInProgram, handle, 0, nullptr, &count);
  std::vector<cl_kernel> made(count);
  if (count != 0) FALX_OPENCL(clCreateKernelsInProgram, handle, count, made.data(), nullptr);
  std::vector<held_native> kernels(count);
  std::ranges::transform(made, kernels.begin(), [](cl_kernel each) { return owned_kernel(each); });
  return kernels;
}

} // namespace falx::backends::opencl
