// Stream capture and graphs.

#include "state.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <span>
#include <utility>

using namespace stand_in_cuda;

struct CUgraphNode_st {
  std::size_t index;
  std::vector<std::size_t> after;
  std::function<void()> effect;
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_KERNEL;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

namespace {

// The state's mutex guards these.
CUgraph growing = nullptr;
[[clang::no_destroy]] std::vector<CUgraphNode> dependencies;

/// Returns null if a dependency is repeated, or is not of that graph.
CUgraphNode add_node(CUgraph graph, std::span<const CUgraphNode> after, std::function<void()> effect) {
  std::vector<std::size_t> indices;
  for (CUgraphNode each : after) {
    if (each->index >= graph->nodes.size() || &graph->nodes[each->index] != each ||
        std::ranges::count(indices, each->index) != 0)
      return nullptr;
    indices.push_back(each->index);
  }
  return &graph->nodes.emplace_back(graph->nodes.size(), std::move(indices), std::move(effect));
}

void run(const CUgraph_st& graph) {
  std::vector<bool> done(graph.nodes.size());
  const auto is_ready = [&](const CUgraphNode_st& node) {
    return !done[node.index] && std::ranges::all_of(node.after, [&](std::size_t earlier) { return done[earlier]; });
  };
  for (std::size_t left = done.size(); left != 0; --left) {
    const CUgraphNode_st& next = *std::find_if(graph.nodes.rbegin(), graph.nodes.rend(), is_ready);
    if (next.effect) run_on_gpu(next.effect);
    done[next.index] = true;
  }
}

void begin_capture(CUstream stream) {
  the_state().captured = stream;
  growing = new CUgraph_st;
  dependencies.clear();
}

CUgraph end_capture() {
  the_state().captured = nullptr;
  return std::exchange(growing, nullptr);
}

} // namespace

CUresult stand_in_cuda::in_stream(CUstream stream, const std::function<void()>& effect) {
  if (stream != the_state().captured) {
    run_on_gpu(effect);
    return CUDA_SUCCESS;
  }
  const std::scoped_lock lock(the_state().mutex);
  dependencies = {add_node(growing, dependencies, effect)};
  return dependencies[0] != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

void stand_in_cuda::capture_allocation() {
  const std::scoped_lock lock(the_state().mutex);
  in_stream(the_state().captured, nullptr);
  dependencies[0]->type = CU_GRAPH_NODE_TYPE_MEM_ALLOC;
}

std::function<void()> stand_in_cuda::capture(std::uintptr_t stream, const std::function<void()>& record) {
  begin_capture(reinterpret_cast<CUstream>(stream));
  record();
  return [graph = std::shared_ptr<CUgraph_st>(end_capture())] { run(*graph); };
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode /*mode*/) {
  ENTER(context);
  if (growing != nullptr) return CUDA_ERROR_INVALID_VALUE;
  begin_capture(stream);
  return CUDA_SUCCESS;
}

/// As in the real driver, a call that fails still ends the capture.
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  ENTER_RELEASE();
  if (stream != the_state().captured) return CUDA_ERROR_INVALID_VALUE;
  std::unique_ptr<CUgraph_st> made(end_capture());
  *graph = outcome == CUDA_SUCCESS ? made.release() : nullptr;
  the_state().live.graphs += *graph != nullptr ? 1 : 0;
  return outcome;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus* status, std::uint64_t* /*id*/,
                                   CUgraph* graph, const CUgraphNode** last, std::size_t* count) {
  ENTER(context);
  if (stream != the_state().captured) return CUDA_ERROR_INVALID_VALUE;
  *status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  if (graph != nullptr) *graph = growing;
  if (last != nullptr) *last = dependencies.data();
  if (count != nullptr) *count = dependencies.size();
  return CUDA_SUCCESS;
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* nodes, std::size_t count, unsigned flags) {
  ENTER(context);
  if (stream != the_state().captured || flags != CU_STREAM_SET_CAPTURE_DEPENDENCIES) return CUDA_ERROR_INVALID_VALUE;
  dependencies.assign(nodes, nodes + count);
  return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph* graph, unsigned /*flags*/) {
  ENTER(context);
  *graph = new CUgraph_st;
  ++the_state().live.graphs;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* kernel) {
  ENTER(context);
  std::function<void()> effect;
  if (const CUresult refusal = make_kernel_effect(*kernel, effect)) return refusal;
  *node = add_node(graph, {after, count}, std::move(effect));
  return *node != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* kernel) {
  ENTER_UNLOCKED(context);
  return make_kernel_effect(*kernel, executable->nodes.at(node->index).effect);
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count) {
  ENTER(context);
  *node = add_node(graph, {after, count}, nullptr);
  return *node != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
                                  CUgraph child) {
  ENTER(context);
  if (std::ranges::count(child->nodes, CU_GRAPH_NODE_TYPE_MEM_ALLOC, &CUgraphNode_st::type) != 0)
    return CUDA_ERROR_INVALID_VALUE;
  *node = add_node(graph, {after, count}, [copy = *child] { run(copy); });
  return *node != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  ENTER(context);
  for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes.at(i);
  *count = graph->nodes.size();
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  ENTER(context);
  *type = node->type;
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  ENTER_RELEASE();
  delete graph;
  --the_state().live.graphs;
  return outcome;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long /*flags*/) {
  ENTER(context);
  *executable = new CUgraphExec_st{*graph};
  ++the_state().live.graphs;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphNode* /*culprit*/,
                           CUgraphExecUpdateResult* /*reason*/) {
  ENTER(context);
  if (!std::ranges::equal(executable->nodes, graph->nodes, {}, &CUgraphNode_st::after, &CUgraphNode_st::after))
    return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
  executable->nodes = graph->nodes;
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  ENTER_RELEASE();
  delete executable;
  --the_state().live.graphs;
  return outcome;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  ENTER_UNLOCKED(context);
  prolong_if_asked(stream);
  start_kernel_in(stream);
  run(*executable);
  return CUDA_SUCCESS;
}
