#pragma once

#include "backends/cuda/dependent_launch.hpp"
#include "backends/cuda/graph.hpp"

#include <vector>

namespace falx::backends::cuda {

/// A launch that owns its arguments.
class stored_launch {
public:
  void assign(const grid_launch& request);
  /// It points into this object.
  grid_launch view() const;
  bool operator==(const stored_launch& other) const;

private:
  grid_launch m_request;
  std::vector<std::byte> m_arguments;
};

/// A CUDA graph of a fixed number of kernels in a row, whose nodes are rewritten for each use. That leaves alone the
/// uses that have already been launched. One thread at a time may use it, with the context current.
class kernel_chain {
public:
  explicit kernel_chain(std::size_t length) : m_length(length) {}

  std::size_t length() const { return m_length; }
  /// Makes the nodes stand for those launches, of which there are `length`. After a failure, it must not be used again.
  void prepare(std::span<const stored_launch> launches);
  void launch(CUstream stream) const { FALX_CUDA(cuGraphLaunch, m_executable.get(), stream); }

private:
  struct node {
    CUgraphNode handle;
    stored_launch contents;
  };

  void build(std::span<const stored_launch> launches);

  std::size_t m_length;
  owned_graph m_graph;
  owned_executable_graph m_executable;
  std::vector<node> m_nodes;
  std::uint64_t m_unload_count = 0; ///< When it was built.
};

} // namespace falx::backends::cuda
