#include "backends/cuda/kernel_chain.hpp"

#include "backends/cuda/module.hpp"

#include <cstring>

namespace falx::backends::cuda {
namespace {

/// Calls `use` with the driver's description of the launch as a node.
void describe_node(const stored_launch& stored, const auto& use) {
  const grid_launch request = stored.view();
  const auto [x, y, z] = request.shape.blocks;
  const auto [width, height, depth] = request.shape.block_size;
  std::array parameters = request.parameters();
  use(CUDA_KERNEL_NODE_PARAMS{request.function, x, y, z, width, height, depth, request.local_bytes, parameters.data(),
                              nullptr});
}

} // namespace

void stored_launch::assign(const grid_launch& request) {
  m_request = request;
  // The driver wants an address even for a parameter of no bytes.
  m_arguments.reserve(1);
  m_arguments.assign(request.arguments.begin(), request.arguments.end());
}

grid_launch stored_launch::view() const {
  grid_launch request = m_request;
  request.arguments = m_arguments;
  return request;
}

bool stored_launch::operator==(const stored_launch& other) const {
  static_assert(std::has_unique_object_representations_v<grid>);
  return m_request.function == other.m_request.function && m_arguments == other.m_arguments &&
         std::memcmp(&m_request.shape, &other.m_request.shape, sizeof(grid)) == 0 &&
         m_request.local_bytes == other.m_request.local_bytes;
}

void kernel_chain::prepare(std::span<const stored_launch> launches) {
  if (m_executable == nullptr || m_unload_count != module::unload_count()) return build(launches);
  for (std::size_t i = 0; i < m_length; ++i) {
    node& each = m_nodes[i];
    if (each.contents == launches[i]) continue;
    describe_node(launches[i], [&](const CUDA_KERNEL_NODE_PARAMS& described) {
      FALX_CUDA(cuGraphExecKernelNodeSetParams, m_executable.get(), each.handle, &described);
    });
    each.contents = launches[i];
  }
}

void kernel_chain::build(std::span<const stored_launch> launches) {
  // The driver lets the launches of a destroyed graph finish.
  m_executable.reset();
  m_nodes.clear();
  m_unload_count = module::unload_count();
  CUgraph made = nullptr;
  FALX_CUDA(cuGraphCreate, &made, 0);
  m_graph.reset(made);
  for (const stored_launch& each : launches) {
    CUgraphNode added = nullptr;
    CUgraphNode* const previous = m_nodes.empty() ? nullptr : &m_nodes.back().handle;
    describe_node(each, [&](const CUDA_KERNEL_NODE_PARAMS& described) {
      FALX_CUDA(cuGraphAddKernelNode, &added, made, previous, previous != nullptr ? 1 : 0, &described);
    });
    m_nodes.push_back({added, each});
  }
  m_executable = make_executable(made);
}

} // namespace falx::backends::cuda
