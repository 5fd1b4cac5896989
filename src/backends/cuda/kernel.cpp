#include "backends/cuda/kernel.hpp"

namespace falx::backends::cuda {
namespace {

constexpr std::uint64_t registers_per_block = 65536;
/// Enough for a program that tries each power of two as its group size.
constexpr std::size_t max_variants = 8;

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

kernel::kernel(context& where, const selection::device_description& device, const kernel_source& source)
    : m_context(where), m_device(device), m_ptx(source.module), m_symbol(source.code.symbol),
      m_kind(source.kernel.kind), m_flags(image::ptx_flags::decode(source.code.flags)), m_steady(m_ptx) {
  max_group_size = device.limits.max_group_size;
  sub_group_size = image::ptx_sub_group_size;
  static_local_bytes = source.code.static_local_bytes;
}

std::uint64_t kernel::query_private_bytes() {
  const context_scope scope(m_context);
  const std::scoped_lock lock(m_mutex);
  return attribute(general_function(1), CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

kernel::entry_point kernel::compile(std::string_view ptx, unsigned register_limit) const {
  entry_point result{std::make_unique<module>(m_context, ptx, register_limit)};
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

CUfunction kernel::general_function(unsigned threads) {
  const auto with_limit = [&](unsigned limit) -> const entry_point& {
    entry_point& known = m_general[limit];
    if (known.function == nullptr) known = compile(m_ptx, limit);
    return known;
  };
  const entry_point& usual = with_limit(0);
  return threads <= usual.max_threads ? usual.function : with_limit(register_limit_for(threads)).function;
}

CUfunction kernel::function_for(const void* arguments, const grid& launch) {
  const unsigned threads = launch.block_size[0] * launch.block_size[1] * launch.block_size[2];
  const auto suits = [&](const variant& known) {
    return threads <= known.code.max_threads && m_steady.hold(known.values, arguments, launch);
  };
  if (const variant* latest = m_latest.load(std::memory_order_acquire); latest != nullptr && suits(*latest)) [[likely]]
    return latest->code.function;

  const std::scoped_lock lock(m_mutex);
  auto found = std::ranges::find_if(m_variants, suits);
  if (found == m_variants.end()) {
    const bool continues = std::ranges::max(launch.geometry.first) != 0;
    if (continues || m_variants.size() == max_variants) return general_function(threads);
    variant made{m_steady.read(arguments, launch)};
    const std::string ptx = m_steady.specialise(made.values);
    made.code = compile(ptx, 0);
    if (threads > made.code.max_threads) made.code = compile(ptx, register_limit_for(threads));
    found = m_variants.insert(found, std::move(made));
  }
  m_latest.store(&*found, std::memory_order_release);
  return found->code.function;
}

std::uint64_t kernel::resident_blocks(std::uint64_t threads, std::uint64_t local_bytes) {
  const std::scoped_lock lock(m_mutex);
  int blocks = 0;
  FALX_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, general_function(threads), static_cast<int>(threads),
            dynamic_shared_bytes(local_bytes));
  return blocks;
}

void kernel::run(const launch& command, CUstream stream) {
  const bool grouped = m_kind == image::kernel_kind::nd_range;
  const extents& global_size = m_kind == image::kernel_kind::single_task ? extents{1, 1, 1} : command.global_size;
  const grid_plan plan = grouped ? plan_nd_range(global_size, command.local_size)
                                 : plan_range(global_size, m_flags.items_per_thread, m_device.compute_units);
  const unsigned local_bytes = dynamic_shared_bytes(command.local_bytes);
  for_each_grid(plan, [&](grid each) {
    CUfunction function = function_for(command.arguments, each);
    void* parameters[] = {const_cast<void*>(command.arguments), &each.geometry};
    FALX_CUDA(cuLaunchKernel, function, each.blocks[0], each.blocks[1], each.blocks[2], each.block_size[0],
              each.block_size[1], each.block_size[2], local_bytes, stream, parameters, nullptr);
  });
}

} // namespace falx::backends::cuda
