#include "backends/cuda/graph.hpp"

#include <mutex>

namespace falx::backends::cuda {

owned_executable_graph make_executable(CUgraph nodes) {
  CUgraphExec made = nullptr;
  FALX_CUDA(cuGraphInstantiateWithFlags, &made, nodes, 0);
  return owned_executable_graph(made);
}

struct captured_graph::executable {
  std::atomic<std::uint64_t> versions = 0;
  /// The driver's graphs are not safe for several threads. This also guards the members below.
  std::mutex mutex;
  owned_executable_graph handle;
  /// The version whose nodes the handle has, or 0.
  std::uint64_t loaded = 0;
};

// An update could leave an edge as it was, and then a kernel without the wait would start early. So graphs that differ
// in that way share nothing.
captured_graph::captured_graph(owned_graph nodes, bool nests, std::vector<std::size_t> early_nodes,
                               const captured_graph* earlier)
    : m_nodes(std::move(nodes)), m_nests(nests), m_early_nodes(std::move(early_nodes)),
      m_executable(earlier != nullptr && earlier->m_early_nodes == m_early_nodes ? earlier->m_executable
                                                                                 : std::make_shared<executable>()),
      m_version(++m_executable->versions) {}

void captured_graph::load() const {
  executable& shared = *m_executable;
  if (shared.loaded == m_version) return;
  shared.loaded = 0;
  CUgraphNode culprit = nullptr;
  CUgraphExecUpdateResult reason{};
  if (!shared.handle || driver().cuGraphExecUpdate(shared.handle.get(), handle(), &culprit, &reason) != CUDA_SUCCESS) {
    // The driver lets the launches of a destroyed graph finish.
    shared.handle.reset();
    shared.handle = make_executable(handle());
  }
  shared.loaded = m_version;
}

void captured_graph::instantiate() const {
  const std::scoped_lock lock(m_executable->mutex);
  if (!m_executable->handle) load();
}

void captured_graph::launch(CUstream stream) const {
  const std::scoped_lock lock(m_executable->mutex);
  load();
  FALX_CUDA(cuGraphLaunch, m_executable->handle.get(), stream);
}

} // namespace falx::backends::cuda
