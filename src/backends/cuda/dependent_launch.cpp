#include "backends/cuda/dependent_launch.hpp"

#include "support/optimisations.hpp"

#include <fmt/format.h>

namespace falx::backends::cuda {
namespace {

/// CUDA 12.3 is the first that can capture such launches in a graph, which a program that has our stream may do.
constexpr unsigned first_driver_isa_version = 83;

/// Blocks that are waiting occupy multiprocessors that other streams could use. So at most this many kernels in a row
/// trigger the next, and only those whose grids need no more than that share of the multiprocessors.
constexpr unsigned longest_chain = 8;

std::uint64_t largest_small_grid(unsigned multiprocessors) { return multiprocessors / longest_chain; }

} // namespace

bool allows_dependent_launch(const selection::device_description& device) {
  return enabled(support::optimisation::overlapped_launches) && device.level >= dependent_launch_level &&
         device.isa_version >= first_driver_isa_version;
}

std::string trigger_instructions(unsigned multiprocessors) {
  return fmt::format("{{ .reg .b32 x, y, z; .reg .b64 blocks; .reg .pred small; "
                     "mov.u32 x, %nctaid.x; mov.u32 y, %nctaid.y; mov.u32 z, %nctaid.z; "
                     "mul.lo.u32 y, y, z; mul.wide.u32 blocks, x, y; "
                     "setp.le.u64 small, blocks, {}; @small griddepcontrol.launch_dependents; }}",
                     largest_small_grid(multiprocessors));
}

launcher::launcher(CUstream stream, const selection::device_description& device)
    : m_stream(stream), m_small_grid(largest_small_grid(device.compute_units)) {}

void launcher::launch(const grid_launch& request) {
  const bool is_timed = request.start != nullptr;
  const bool small = request.shape.block_count() <= m_small_grid;
  const bool early = request.dependence != dependent_launch::none && !request.is_cooperative && !is_timed &&
                     (m_chain_length == 0 || (small && m_chain_length < longest_chain));
  if (is_timed) FALX_CUDA(cuEventRecord, request.start, m_stream);
  start_grid(request, early);
  if (is_timed) FALX_CUDA(cuEventRecord, request.end, m_stream);
  m_chain_length = triggers_next(request) ? (early ? m_chain_length : 0) + 1 : 0;
  // A cooperative kernel's code may have a trigger too.
  if (request.is_cooperative) break_chain();
}

void launcher::start_grid(const grid_launch& request, bool early) {
  const auto [x, y, z] = request.shape.blocks;
  const auto [width, height, depth] = request.shape.block_size;
  CUfunction function = request.function;
  const unsigned local_bytes = request.local_bytes;
  std::array parameters = request.parameters();
  if (request.is_cooperative) {
    FALX_CUDA(cuLaunchCooperativeKernel, function, x, y, z, width, height, depth, local_bytes, m_stream,
              parameters.data());
  } else if (early) {
    CUlaunchAttribute attribute{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .value = {1}};
    const CUlaunchConfig config{x, y, z, width, height, depth, local_bytes, m_stream, &attribute, 1};
    FALX_CUDA(cuLaunchKernelEx, &config, function, parameters.data(), nullptr);
    ++m_early_count;
  } else {
    FALX_CUDA(cuLaunchKernel, function, x, y, z, width, height, depth, local_bytes, m_stream, parameters.data(),
              nullptr);
  }
}

void launcher::break_chain() { m_chain_length = longest_chain; }

} // namespace falx::backends::cuda
