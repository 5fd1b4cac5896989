#include "backends/cuda/capture.hpp"

#include "backends/cuda/copies.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/place.hpp"
#include "support/check.hpp"

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// Captures the GPU's capture stream until `end`, and leaves it idle if something throws before that.
class capture final : public native_capture {
public:
  explicit capture(gpu& where) : m_lock(where.capturing) {
    if (where.capture_stream == nullptr) where.capture_stream = make_stream();
    stream = where.capture_stream.get();
    // In this mode, what other threads and native libraries do meanwhile is not an error.
    FALX_CUDA(cuStreamBeginCapture_v2, stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  }
  capture(const capture&) = delete;

  ~capture() {
    // This also ends a capture that a native function began and left open, which adds to our graph.
    CUstreamCaptureStatus status{};
    if (driver().cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS && status == CU_STREAM_CAPTURE_STATUS_NONE)
      return;
    CUgraph unfinished = nullptr;
    driver().cuStreamEndCapture(stream, &unfinished);
    if (!m_has_ended) const owned_graph dropped(unfinished);
  }

  native_handle queue() override { return reinterpret_cast<native_handle>(stream); }

  native_handle graph() override {
    if (!m_has_ended) {
      CUgraph made = nullptr;
      FALX_CUDA(cuStreamEndCapture, stream, &made);
      m_graph.reset(made);
      m_has_ended = true;
    }
    return reinterpret_cast<native_handle>(m_graph.get());
  }

  owned_graph end() {
    graph();
    return std::move(m_graph);
  }

  CUstream stream = nullptr;

private:
  std::scoped_lock<std::mutex> m_lock;
  owned_graph m_graph;
  bool m_has_ended = false;
};

/// Gives each node of a plan to a capture, behind the CUDA nodes that its predecessors became.
class plan_writer {
public:
  plan_writer(gpu& where, CUstream stream) : m_gpu(where), m_stream(stream), m_launcher(stream, where.description) {}

  void add(const graph_plan::node& node) {
    m_after.clear();
    for (const std::size_t earlier : node.after) m_after.push_back(m_last_nodes[earlier]);
    const bool continues = node.after.size() == 1 && node.after[0] + 1 == m_last_nodes.size();
    // Only a kernel that follows one other kernel, and nothing else, may start early.
    if (!continues || !m_last_was_kernel) m_launcher.break_chain();
    if (!continues || !m_stream_is_at_last)
      FALX_CUDA(cuStreamUpdateCaptureDependencies, m_stream, m_after.data(), m_after.size(),
                CU_STREAM_SET_CAPTURE_DEPENDENCIES);
    const std::uint64_t early_before = m_launcher.early_count();
    CUgraphNode last = std::visit([this](const auto& what) { return write(what); }, node.what);
    early_nodes.insert(early_nodes.end(), m_launcher.early_count() - early_before, m_last_nodes.size());
    m_last_nodes.push_back(last);
    m_last_was_kernel = std::holds_alternative<launch>(node.what);
  }

  std::vector<std::size_t> early_nodes;

private:
  // Each `write` returns the last CUDA node that it added.

  CUgraphNode write(const launch& command) {
    auto& code = static_cast<kernel&>(*command.kernel);
    // Another thread may have changed the choice of code since `compile`.
    while (!code.try_run(command, command.arguments, m_launcher, false))
      m_gpu.loads.wait_and_load([&] { code.compile(command); });
    return last_captured();
  }

  CUgraphNode write(const transfer& box) {
    copy_box(flattened(box), m_stream, nullptr);
    return last_captured();
  }

  CUgraphNode write(const graph_plan::fill& fill) {
    m_gpu.fills.fill({fill.destination, fill.pattern, fill.count}, m_stream, true);
    return last_captured();
  }

  CUgraphNode write(graph_plan::join) {
    CUgraphNode made = nullptr;
    FALX_CUDA(cuGraphAddEmptyNode, &made, growing_graph(), m_after.data(), m_after.size());
    return made;
  }

  CUgraphNode write(const backends::graph* nested) {
    CUgraphNode made = nullptr;
    FALX_CUDA(cuGraphAddChildGraphNode, &made, growing_graph(), m_after.data(), m_after.size(),
              static_cast<const captured_graph*>(nested)->handle());
    return made;
  }

  CUgraphNode write(graph_plan::native_function) { FALX_UNREACHABLE(); }

  CUgraphNode last_captured() {
    CUstreamCaptureStatus status{};
    const CUgraphNode* last = nullptr;
    std::size_t count = 0;
    FALX_CUDA(cuStreamGetCaptureInfo_v2, m_stream, &status, nullptr, nullptr, &last, &count);
    // The driver adds no node for a command that has no effect, such as a copy of memory to itself.
    if (count != 1 || std::ranges::count(m_after, *last) != 0) return write(graph_plan::join{});
    m_stream_is_at_last = true;
    return *last;
  }

  /// Returns the graph, for adding a node that the stream will not know of.
  CUgraph growing_graph() {
    CUstreamCaptureStatus status{};
    CUgraph graph = nullptr;
    FALX_CUDA(cuStreamGetCaptureInfo_v2, m_stream, &status, nullptr, &graph, nullptr, nullptr);
    m_stream_is_at_last = false;
    return graph;
  }

  gpu& m_gpu;
  CUstream m_stream;
  launcher m_launcher;
  std::vector<CUgraphNode> m_last_nodes; ///< By the plan's indices.
  std::vector<CUgraphNode> m_after;
  bool m_last_was_kernel = false;
  bool m_stream_is_at_last = false;
};

/// Loads all the code that the plan needs. That may wait for running kernels, and would hold up other captures.
void compile(gpu& where, const graph_plan& plan) {
  for (const graph_plan::node& each : plan.nodes) {
    if (const auto* command = std::get_if<launch>(&each.what))
      if (auto& code = static_cast<kernel&>(*command->kernel); !code.is_compiled(*command))
        where.loads.wait_and_load([&] { code.compile(*command); });
    if (const auto* fill = std::get_if<graph_plan::fill>(&each.what))
      if (where.fills.lacks_kernel_for({fill->destination, fill->pattern, fill->count}))
        where.loads.wait_and_load([&] { where.fills.load_kernel(); });
  }
}

/// The driver refuses a child graph that allocates or has conditions. cuBLAS allocates while it is captured.
bool may_be_child(CUgraph graph) {
  std::size_t count = 0;
  FALX_CUDA(cuGraphGetNodes, graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count != 0) FALX_CUDA(cuGraphGetNodes, graph, nodes.data(), &count);
  return std::ranges::none_of(nodes, [](CUgraphNode each) {
    CUgraphNodeType type{};
    FALX_CUDA(cuGraphNodeGetType, each, &type);
    return type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE ||
           type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
  });
}

} // namespace

bool blocks_launch(const graph_plan& plan) {
  return std::ranges::any_of(plan.nodes, [](const graph_plan::node& each) {
    if (const auto* box = std::get_if<transfer>(&each.what))
      return waits_for_stream(*box) || place_of(box->source) == place::pageable;
    const auto* fill = std::get_if<graph_plan::fill>(&each.what);
    return fill != nullptr && fill_plan(fill->destination, fill->pattern, fill->count).waits_for_stream();
  });
}

std::shared_ptr<const graph> capture_plan(gpu& where, const graph_plan& plan, const captured_graph* earlier) {
  const context_scope scope(where.primary);
  compile(where, plan);
  capture session(where);
  plan_writer writer(where, session.stream);
  for (const graph_plan::node& each : plan.nodes) writer.add(each);
  auto made = std::make_shared<captured_graph>(session.end(), false, std::move(writer.early_nodes), earlier);
  made->instantiate();
  return made;
}

std::shared_ptr<const graph> capture_native(gpu& where, const std::function<void(native_capture&)>& describe) {
  const context_scope scope(where.primary);
  capture session(where);
  describe(session);
  owned_graph nodes = session.end();
  const bool nests = may_be_child(nodes.get());
  auto made = std::make_shared<captured_graph>(std::move(nodes), nests);
  if (!nests) made->instantiate();
  return made;
}

} // namespace falx::backends::cuda
