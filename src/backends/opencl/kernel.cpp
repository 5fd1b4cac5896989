#include "backends/opencl/kernel.hpp"

#include "backends/opencl/build.hpp"
#include "backends/opencl/device.hpp"
#include "backends/opencl/query.hpp"
#include "errors/fail.hpp"
#include "image/spirv_abi.hpp"
#include "support/driver_scope.hpp"
#include "support/optimisations.hpp"

#include <bit>
#include <cstring>

namespace falx::backends::opencl {
namespace {

/// Sets a kernel's parameters one after another, leaving alone those that have the value already.
class parameter_writer {
public:
  parameter_writer(cl_kernel kernel, std::vector<std::optional<std::uint64_t>>& known)
      : m_kernel(kernel), m_known(known) {}

  template <typename T> void number(T value) { set(value, sizeof value, &value); }
  void local(std::size_t bytes) { set(bytes, bytes, nullptr); }
  /// Always sets the parameter, because a new buffer may have the handle of an old one.
  void buffer(cl_mem handle) { set(std::nullopt, sizeof handle, &handle); }

private:
  void set(std::optional<std::uint64_t> identity, std::size_t size, const void* value) {
    if (m_next == m_known.size()) m_known.emplace_back();
    if (!identity || m_known[m_next] != identity || !enabled(support::optimisation::argument_cache)) {
      m_known[m_next].reset();
      FALX_OPENCL(clSetKernelArg, m_kernel, m_next, size, value);
      m_known[m_next] = identity;
    }
    ++m_next;
  }

  cl_kernel m_kernel;
  std::vector<std::optional<std::uint64_t>>& m_known;
  cl_uint m_next = 0;
};

std::uint64_t word_of(const void* arguments, std::size_t bytes, std::size_t index) {
  std::uint64_t word = 0;
  if (const std::size_t offset = index * sizeof word; offset < bytes)
    std::memcpy(&word, static_cast<const char*>(arguments) + offset, std::min(sizeof word, bytes - offset));
  return word;
}

} // namespace

kernel::kernel(device& where, const kernel_source& source)
    : m_device(where), m_kernel(source.kernel), m_code(source.code), m_module(source.module) {
  if ((m_code.flags & image::spirv_uses_sub_groups) != 0 && !where.facts().has_sub_groups)
    fail(sycl::errc::kernel_not_supported, "kernel {} uses sub-groups, which the OpenCL driver of {} lacks", name(),
         where.description().name);
  sub_group_size = sub_group_size_for(m_kernel, m_code, where.facts());
  variant& usual =
      variant_for(where.context(), switches_for(where.facts(), false, true), required_group_items(m_kernel, m_code));
  build(usual);
  read_limits(usual);
}

native_handle kernel::native() {
  const std::scoped_lock lock(m_variants_mutex);
  return reinterpret_cast<native_handle>(m_variants.front().kernel.get());
}

bool kernel::uses_printf_buffer() const { return (m_code.flags & image::spirv_takes_printf_buffer) != 0; }

bool kernel::is_usual(const launch& command, const grid& sizes) const {
  if (std::ranges::max(sizes.global) > image::spirv_usual_size) return false;
  if ((m_code.flags & image::spirv_usually_no_offset) == 0) return true;
  const std::span body(static_cast<const char*>(command.arguments), image::spirv_body_bytes(m_kernel));
  return std::ranges::all_of(body.last(std::min<std::size_t>(body.size(), 8 * m_kernel.dimensions)),
                             [](char byte) { return byte == 0; });
}

kernel::variant& kernel::variant_for(cl_context context, switch_set switches, std::uint64_t group_items) {
  const bool doubles = may_double_registers(m_device.facts(), group_items);
  const std::scoped_lock lock(m_variants_mutex);
  for (variant& known : m_variants)
    if (known.context.get() == context && known.switches == switches && known.doubles_registers == doubles)
      return known;
  return m_variants.emplace_back(context, switches, doubles);
}

void kernel::build(variant& target) const {
  const device_facts& facts = m_device.facts();
  const std::vector<std::uint32_t> words =
      fit_module(m_module, fit_for(m_code, facts, sub_group_size, target.switches));
  for (const std::string_view extension : extensions_needed_by(words))
    if (std::ranges::count(facts.description.extensions, extension) == 0)
      fail(sycl::errc::kernel_not_supported,
           "kernel {} exchanges values within a sub-group, which needs {}, and the OpenCL driver of {} lacks that",
           name(), extension, facts.description.name);
  const support::driver_scope starting;
  cl_int status = CL_SUCCESS;
  target.program.reset(driver().clCreateProgramWithIL(target.context.get(), words.data(), words.size() * 4, &status));
  if (status != CL_SUCCESS)
    fail(sycl::errc::build, "the OpenCL driver of {} refused kernel {}: clCreateProgramWithIL failed with {}",
         facts.description.name, name(), name_of(status));
  cl_device_id id = m_device.id();
  status = driver().clBuildProgram(target.program.get(), 1, &id, build_options(facts, target.doubles_registers).c_str(),
                                   nullptr, nullptr);
  if (status != CL_SUCCESS)
    fail(sycl::errc::build, "the OpenCL driver of {} could not build kernel {}: clBuildProgram failed with {}\n{}",
         facts.description.name, name(), name_of(status),
         FALX_OPENCL_QUERY(clGetProgramBuildInfo, target.program.get(), id).text(CL_PROGRAM_BUILD_LOG));
  target.kernel.reset(FALX_OPENCL_CREATE(clCreateKernel, target.program.get(), m_code.symbol.c_str()));
}

void kernel::read_limits(const variant& first) {
  cl_kernel built = first.kernel.get();
  const device_facts& facts = m_device.facts();
  const auto ask = FALX_OPENCL_QUERY(clGetKernelWorkGroupInfo, built, m_device.id());
  const std::size_t group =
      std::min(ask.get<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE), facts.description.limits.max_group_size);
  // A launch of larger groups gets a build of its own, with the usual number of registers.
  max_group_size = first.doubles_registers ? facts.description.limits.max_group_size : group;
  private_bytes = ask.get_or<cl_ulong>(CL_KERNEL_PRIVATE_MEM_SIZE, 0);
  static_local_bytes = m_code.static_local_bytes;
  if (!facts.has_sub_groups || (sub_group_size != 0 && facts.can_require_sub_group_size)) return;
  std::size_t chosen = facts.imposed_sub_group_size;
  if (chosen == 0)
    FALX_OPENCL(clGetKernelSubGroupInfo, built, m_device.id(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group,
                &group, sizeof chosen, &chosen, nullptr);
  const bool unfit = sub_group_size != 0 ? chosen != sub_group_size : !std::has_single_bit(chosen) || chosen > 64;
  if (unfit && (m_code.flags & image::spirv_uses_sub_groups) != 0)
    fail(sycl::errc::kernel_not_supported,
         "the OpenCL driver of {} gives kernel {} sub-groups of {}, which it cannot use", facts.description.name,
         name(), chosen);
  sub_group_size = std::max<std::size_t>(chosen, 1);
}

owned_buffer kernel::set_parameters(variant& target, const launch& command, const launch_site& site) const {
  parameter_writer out(target.kernel.get(), target.parameters);
  for (std::uint64_t words = m_code.flags & image::spirv_word_flags; words != 0; words &= words - 1)
    out.number(word_of(command.arguments, m_kernel.argument_bytes, std::countr_zero(words)));
  owned_buffer arguments;
  if ((m_code.flags & image::spirv_takes_arguments) != 0) {
    arguments.reset(FALX_OPENCL_CREATE(clCreateBuffer, site.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                       m_kernel.argument_bytes, const_cast<void*>(command.arguments)));
    out.buffer(arguments.get());
  }
  if ((m_code.flags & image::spirv_takes_sizes) != 0)
    for (unsigned axis = 0; axis < m_kernel.dimensions; ++axis)
      out.number((m_kernel.kind == image::kernel_kind::range ? command.global_size : command.local_size)[axis]);
  if ((m_code.flags & image::spirv_takes_local) != 0) {
    out.local(std::max<std::uint64_t>(command.local_bytes, 1));
    out.number(command.local_bytes);
  }
  if (uses_printf_buffer()) {
    out.number(site.printf_address);
    out.number(site.printf_limit);
  }
  return arguments;
}

void kernel::enqueue(const launch& command, const launch_site& site) {
  const extent& local = command.local_size;
  const bool flat =
      (m_code.flags & image::spirv_can_flatten) != 0 && local[0] % sub_group_size != 0 && local[1] * local[2] != 1;
  grid sizes;
  if (m_kernel.kind == image::kernel_kind::range)
    sizes = cover(command.global_size, max_group_size, m_device.description());
  else if (m_kernel.kind == image::kernel_kind::nd_range)
    sizes = flat ? flatten(command.global_size, local) : grid{command.global_size, local};

  variant& target = variant_for(site.context, switches_for(m_device.facts(), flat, is_usual(command, sizes)),
                                sizes.local[0] * sizes.local[1] * sizes.local[2]);
  const std::scoped_lock lock(target.mutex);
  if (target.kernel == nullptr) build(target);
  // The driver keeps the buffer for as long as the launch needs it.
  const owned_buffer arguments = set_parameters(target, command, site);
  m_device.platform().memory().announce(target.kernel.get(), target.announced);
  const cl_int result =
      driver().clEnqueueNDRangeKernel(site.queue, target.kernel.get(), std::max<cl_uint>(m_kernel.dimensions, 1),
                                      nullptr, sizes.global.data(), sizes.local.data(), 0, nullptr, site.event);
  if (result != CL_SUCCESS) raise(result, fmt::format("clEnqueueNDRangeKernel, for kernel {},", name()));
}

} // namespace falx::backends::opencl
