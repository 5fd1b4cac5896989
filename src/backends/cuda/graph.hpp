#pragma once

#include "backends/cuda/context.hpp"
#include "backends/graph.hpp"

namespace falx::backends::cuda {

using owned_graph = std::unique_ptr<CUgraph_st, destroy_with<&api::cuGraphDestroy>>;
using owned_executable_graph = std::unique_ptr<CUgraphExec_st, destroy_with<&api::cuGraphExecDestroy>>;

owned_executable_graph make_executable(CUgraph nodes);

/// A CUDA graph, and the executable graph that launches it. The context must be current to instantiate or launch
/// it.
///
/// Updating an executable graph costs far less than instantiating one, so a graph shares that of the graph that it
/// replaces. A launch of the older one may still be held up, so the update is made by whichever is launched next.
class captured_graph final : public graph {
public:
  /// `early_nodes` lists the nodes whose kernels may start before their predecessors have ended.
  captured_graph(owned_graph nodes, bool nests, std::vector<std::size_t> early_nodes = {},
                 const captured_graph* earlier = nullptr);

  CUgraph handle() const { return m_nodes.get(); }
  bool can_nest() const override { return m_nests; }
  /// Does now what the first launch would have to.
  void instantiate() const;
  void launch(CUstream stream) const;

private:
  struct executable;

  /// The caller holds the executable's mutex.
  void load() const;

  owned_graph m_nodes;
  bool m_nests;
  std::vector<std::size_t> m_early_nodes;
  std::shared_ptr<executable> m_executable;
  std::uint64_t m_version;
};

} // namespace falx::backends::cuda
