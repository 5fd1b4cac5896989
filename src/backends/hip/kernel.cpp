#include "backends/hip/kernel.hpp"

#include "image/amdgcn_abi.hpp"

namespace falx::backends::hip {
namespace {

/// Blocks are multiples of the wider wavefront, which suits both.
constexpr std::uint64_t widest_wavefront = 64;

unsigned attribute_of(hipFunction_t function, hipFunction_attribute which) {
  int value = 0;
  FALX_HIP(hipFuncGetAttribute, &value, which, function);
  return value;
}

} // namespace

extents max_grid_for(const grid_plan& plan) {
  return {std::min<std::uint64_t>(INT32_MAX, UINT32_MAX / plan.block_size[0]), UINT16_MAX, UINT16_MAX};
}

function::function(hipFunction_t handle, std::uint32_t lanes) : m_handle(handle) {
  max_group_size = attribute_of(handle, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  sub_group_size = lanes;
  static_local_bytes = attribute_of(handle, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  private_bytes = attribute_of(handle, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

std::uint64_t function::resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) const {
  int blocks = 0;
  FALX_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, m_handle, static_cast<int>(threads),
           local_bytes);
  return blocks;
}

kernel::kernel(module_cache::function code, const selection::device_description& device, const kernel_source& source)
    : function(code.handle, source.code.sub_group_size), m_module(std::move(code.owner)), m_name(source.kernel.name),
      m_kind(source.kernel.kind), m_argument_bytes(source.kernel.argument_bytes), m_compute_units(device.compute_units),
      m_prints((source.code.flags & image::amdgcn_prints) != 0) {
  static_local_bytes = std::max<std::uint64_t>(static_local_bytes, source.code.static_local_bytes);
}

grid_plan kernel::plan_for(const launch& command) const {
  if (m_kind == image::kernel_kind::nd_range) return plan_nd_range(command.global_size, command.local_size);
  const extents& global_size = m_kind == image::kernel_kind::single_task ? extents{1, 1, 1} : command.global_size;
  return plan_blocks<widest_wavefront, image::amdgcn_max_range_block_size>(global_size, m_compute_units);
}

void kernel::run(const launch& command, printf_place output, hipStream_t stream) const {
  const grid_plan plan = plan_for(command);
  const extents max_grid = max_grid_for(plan);
  for_each_start(plan, max_grid, [&](const extents& first) {
    image::amdgcn_launch shape{.printf_limit = output.limit, .printf_ring = output.ring};
    std::array<unsigned, 3> blocks{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      shape.size[axis] = plan.size[axis];
      shape.first[axis] = first[axis];
      shape.block_size[axis] = plan.block_size[axis];
      blocks[axis] = std::min(divide_up(plan.size[axis] - first[axis], plan.block_span[axis]), max_grid[axis]);
    }
    void* parameters[] = {const_cast<void*>(command.arguments), &shape};
    const auto [x, y, z] = plan.block_size;
    if (command.cooperative) [[unlikely]]
      FALX_HIP(hipModuleLaunchCooperativeKernel, m_handle, blocks[0], blocks[1], blocks[2], x, y, z,
               command.local_bytes, stream, parameters);
    else
      FALX_HIP(hipModuleLaunchKernel, m_handle, blocks[0], blocks[1], blocks[2], x, y, z, command.local_bytes, stream,
               parameters, nullptr);
  });
}

} // namespace falx::backends::hip
