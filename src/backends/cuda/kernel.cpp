#include "backends/cuda/kernel.hpp"

#include "backends/cuda/grid.hpp"

namespace falx::backends::cuda {
namespace {

constexpr std::uint64_t registers_per_block = 65536;

int attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  FALX_CUDA(cuFuncGetAttribute, &value, which, function);
  return value;
}

/// Registers are handed out to four warps at a time, and eight at a time to each thread.
unsigned register_limit_for(std::uint64_t threads) {
  const std::uint64_t charged_threads = (threads + 127) / 128 * 128;
  return registers_per_block / charged_threads / 8 * 8;
}

} // namespace

kernel::kernel(module_cache& modules, const selection::device_description& device, const kernel_source& source)
    : m_modules(modules), m_device(device), m_ptx(source.module), m_symbol(source.code.symbol),
      m_kind(source.kernel.kind), m_flags(image::ptx_flags::decode(source.code.flags)), m_usual(load(0)) {
  max_group_size = device.limits.max_group_size;
  sub_group_size = image::ptx_sub_group_size;
  static_local_bytes = m_flags.launch_holds_static_memory
                           ? source.code.static_local_bytes
                           : attribute(m_usual.function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  private_bytes = attribute(m_usual.function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

kernel::entry_point kernel::load(unsigned register_limit) const {
  entry_point result{m_modules.load(m_ptx, register_limit)};
  result.function = result.owner->function(m_symbol.c_str());
  result.max_threads = attribute(result.function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (m_kind == image::kernel_kind::nd_range) {
    // A launch may have more than 48 KiB only where its function says so. Saying so costs nothing.
    const int declared = attribute(result.function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    FALX_CUDA(cuFuncSetAttribute, result.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              static_cast<int>(m_device.limits.local_memory_bytes) - declared);
  }
  return result;
}

CUfunction kernel::function_for(std::uint64_t threads) {
  if (threads <= m_usual.max_threads) [[likely]]
    return m_usual.function;
  const unsigned limit = register_limit_for(threads);
  const std::scoped_lock lock(m_frugal_mutex);
  entry_point& frugal = m_frugal[limit];
  if (frugal.function == nullptr) frugal = load(limit);
  return frugal.function;
}

void kernel::run(const launch& command, CUstream stream) {
  const bool grouped = m_kind == image::kernel_kind::nd_range;
  const extents& global_size = m_kind == image::kernel_kind::single_task ? extents{1, 1, 1} : command.global_size;
  const grid_plan plan = grouped ? plan_nd_range(global_size, command.local_size)
                                 : plan_range(global_size, m_flags.items_per_thread, m_device.compute_units);
  CUfunction function = function_for(plan.block_size[0] * plan.block_size[1] * plan.block_size[2]);
  const unsigned local_bytes = command.local_bytes + (m_flags.launch_holds_static_memory ? static_local_bytes : 0);
  for_each_grid(plan, [&](grid each) {
    void* parameters[] = {const_cast<void*>(command.arguments), &each.geometry};
    FALX_CUDA(cuLaunchKernel, function, each.blocks[0], each.blocks[1], each.blocks[2], each.block_size[0],
              each.block_size[1], each.block_size[2], local_bytes, stream, parameters, nullptr);
  });
}

} // namespace falx::backends::cuda
