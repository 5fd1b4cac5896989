#include "runtime/graphs/segment.hpp"

#include "runtime/common/checker.hpp"
#include "support/optimisations.hpp"

#include <deque>
#include <unordered_map>

namespace falx::detail {
namespace {

using backends::graph_plan;

/// An empty node with more predecessors than this is kept as a join. Any other just passes them on to its successors.
constexpr std::size_t most_passed_on = 4;

/// A segment, with what its plan borrows.
struct owning_segment : graph_segment {
  std::deque<command> commands;
  std::deque<kernel_workspace> workspaces;
  std::shared_ptr<const void> kept;
};

class segment_builder {
public:
  explicit segment_builder(const segment_request& request) : m_request(request) {}

  std::shared_ptr<const graph_segment> build() {
    m_made->name = m_request.name;
    m_made->kept = m_request.kept;
    if (const final_node& first = m_request.nodes[m_request.members.front()];
        first.captured && stands_alone(first, m_request.device)) {
      m_made->commands.push_back(first.what->action);
      m_made->code = first.captured;
      return m_made;
    }
    for (const std::size_t member : m_request.members) add(member);
    auto& kernels = m_made->kernels;
    std::ranges::sort(kernels);
    kernels.erase(std::unique(kernels.begin(), kernels.end()), kernels.end());
    if (m_set_up) m_set_up->first().finish();
    if (m_made->plan.nodes.empty()) return m_made->prefetches.empty() && m_made->advice.empty() ? nullptr : m_made;
    if (enabled(support::optimisation::native_graphs))
      m_made->code = m_request.device.device.backend.make_graph(
          m_made->plan, m_request.earlier != nullptr ? m_request.earlier->code.get() : nullptr);
    if (m_made->code) m_made->plan = {};
    return m_made;
  }

private:
  void add(std::size_t member) {
    const final_node& node = m_request.nodes[member];
    node_list after;
    for (const std::size_t earlier : node.after)
      if (const auto found = m_ends.find(earlier); found != m_ends.end())
        after.insert(after.end(), found->second.begin(), found->second.end());
    normalise(after);

    std::vector<graph_plan::node>& planned = m_made->plan.nodes;
    std::size_t next = planned.size();
    append(node);
    if (next == planned.size() && after.size() > most_passed_on) planned.push_back({graph_plan::join{}});
    for (; next < planned.size(); ++next) planned[next].after = std::exchange(after, {next});
    m_ends[member] = std::move(after);
  }

  void append(const final_node& node) {
    command& own = m_made->commands.emplace_back(node.what->action);
    if (auto* launch = std::get_if<kernel_launch>(&own)) bind(*launch);
    if (const auto* hint = std::get_if<memory_prefetch>(&own)) m_made->prefetches.push_back(*hint);
    if (const auto* hint = std::get_if<memory_advice>(&own)) m_made->advice.push_back(*hint);
    if (node.captured)
      m_made->plan.nodes.push_back({node.captured.get()});
    else if (const auto* call = std::get_if<native_call>(&own))
      m_made->plan.nodes.push_back({&call->enqueue});
    append_to(m_made->plan, own);
  }

  /// The memory is prepared once, since each replay leaves it as the next needs it.
  void bind(kernel_launch& launch) {
    m_made->kernels.push_back(launch.kernel);
    if (!kernel_workspace::is_needed_by(launch)) return;
    if (!m_set_up) m_set_up.emplace(m_request.device, true);
    kernel_workspace& memory = m_made->workspaces.emplace_back();
    memory.reserve(m_request.device.memory, m_set_up->first(), launch);
    const task_ptr preparing = task::make(nullptr);
    const stream::turn turn(m_set_up->first(), preparing);
    memory.supply(launch, launch.arguments.bytes(), turn.driver(), false);
  }

  const segment_request& m_request;
  const std::shared_ptr<owning_segment> m_made = std::make_shared<owning_segment>();
  /// For each member, the nodes of the plan that its successors must follow.
  std::unordered_map<std::size_t, node_list> m_ends;
  /// A stream of its own prepares the working memory, so that this waits for no other work.
  std::optional<stream_set> m_set_up;
};

} // namespace

bool stands_alone(const final_node& node, device_state& device) {
  if (active_checker != nullptr) return true; // It needs to know which nodes the edges order.
  const node_command& what = *node.what;
  if (runs_on_host(what.action) || has_outputs(what.action) || what.kept_alive) return true;
  if (node.captured && !node.captured->can_nest()) return true;
  if (std::holds_alternative<memory_copy>(what.action) || std::holds_alternative<memory_fill>(what.action)) {
    graph_plan own;
    append_to(own, what.action);
    if (!device.device.backend.suits_graph(own)) return true;
  }
  // A segment brings its buffers to the device, and takes it that each accessor is used there.
  const auto is_elsewhere = [&](const accessor_set::entry& each) {
    return std::holds_alternative<no_op>(what.action) ||
           (what.place != placement::device && each.access->target == sycl::target::host_task);
  };
  return std::ranges::any_of(what.accessors, is_elsewhere);
}

std::shared_ptr<const graph_segment> make_segment(const segment_request& request) {
  return segment_builder(request).build();
}

} // namespace falx::detail
