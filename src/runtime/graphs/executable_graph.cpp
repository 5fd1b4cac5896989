#include "runtime/graphs/executable_graph.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/graphs/flatten.hpp"
#include "support/optimisations.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <set>

namespace falx::detail {
namespace {

using sycl::errc;
namespace graph_property = sycl::ext::oneapi::experimental::property::graph;

/// Returns the members' accessors, without those that require nothing more than an earlier one does.
std::vector<accessor_set::entry> merged_accessors(std::span<const std::shared_ptr<const node_command>> members) {
  std::vector<accessor_set::entry> merged;
  std::set<std::tuple<const storage*, std::size_t, std::size_t, bool, bool>> seen;
  for (const auto& member : members)
    for (const accessor_set::entry& each : member->accessors) {
      const access_record& access = *each.access;
      const bool reads = access.reads && !each.overwritten;
      if (seen.emplace(access.memory.get(), access.range.begin, access.range.end, reads, access.writes).second)
        merged.push_back(each);
    }
  return merged;
}

void check_updatable_type(std::size_t index, node_type type) {
  using enum node_type;
  if (type != empty && type != ext_oneapi_barrier && type != kernel && type != host_task)
    fail(errc::invalid,
         "node {} is of type {}, but only kernels and host tasks can be updated: finalize the graph again", index,
         name_of(type));
}

void check_same_shape(std::size_t index, const final_node& own, const final_node& other) {
  const auto refuse = [&](std::string_view difference) {
    fail(errc::invalid, "the graphs differ at node {}, in {}: finalize the new graph", index, difference);
  };
  const node_command& before = *own.what;
  const node_command& after = *other.what;
  if (before.type != after.type) refuse(fmt::format("its type ({} and {})", name_of(before.type), name_of(after.type)));
  if (own.after != other.after) refuse("its predecessors");
  // Two files may each have a copy of one kernel.
  if (before.kernel && after.kernel && before.kernel->description.name != after.kernel->description.name)
    refuse(fmt::format("its kernel ({} and {})", before.kernel->description.name, after.kernel->description.name));
}

/// While it lives, the checker orders this thread's commands by their edges alone, even in an in-order queue.
struct checked_replay {
  checked_replay() {
    if (active_checker != nullptr) active_checker->set_replaying(true);
  }
  ~checked_replay() {
    if (active_checker != nullptr) active_checker->set_replaying(false);
  }
};

} // namespace

executable_graph::executable_graph(graph_snapshot source, const sycl::property_list& properties)
    : m_own_queue(source.own_queue), m_id(source.id), m_updatable(properties.has_property<graph_property::updatable>()),
      m_profiling(properties.has_property<graph_property::enable_profiling>()), m_memory(source.memory),
      m_memory_bytes(m_memory ? m_memory->bytes() : 0), m_latest_id(source.id) {
  if (m_memory) m_memory->prepare(m_own_queue);
  rebuild(std::move(source.nodes));
}

executable_graph::~executable_graph() {
  if (m_memory) m_memory->leave(std::move(m_previous));
}

void executable_graph::rebuild(std::vector<final_node> nodes) {
  backends::device& device = own_queue().device.device.backend;
  for (final_node& each : nodes)
    if (each.what->native && !each.captured && enabled(support::optimisation::native_graphs))
      each.captured = device.capture([&](backends::native_capture& into) { each.what->native(into.queue(), &into); });

  auto flat = std::make_shared<const flat_graph>(flatten(nodes));
  std::vector<bool> alone;
  for (const final_node& each : *flat) alone.push_back(stands_alone(each, own_queue().device));
  std::vector<step> steps;
  for (graph_part& part : split_into_parts(edges_of(*flat), alone))
    steps.push_back(make_step(*flat, std::move(part), steps.size()));
  m_nodes = std::move(nodes);
  m_flat = std::move(flat);
  m_steps = std::move(steps);
}

executable_graph::step executable_graph::make_step(const flat_graph& nodes, graph_part part, std::size_t number) const {
  const final_node& first = nodes[part.members.front()];
  const bool alone = stands_alone(first, own_queue().device);
  step made{.place = alone ? first.what->place : placement::device,
            .kept_alive = first.what->kept_alive,
            .after = std::move(part.after)};
  for (const std::size_t member : part.members) made.members.push_back(nodes[member].what);
  made.accessors = alone ? first.what->accessors : merged_accessors(made.members);
  if (alone && !first.captured) {
    made.action = command(first.what->action);
    return made;
  }
  const auto* earlier = number < m_steps.size() ? std::get_if<graph_replay>(&m_steps[number].action) : nullptr;
  const bool is_unchanged = earlier != nullptr && m_steps[number].members == made.members;
  const std::string name =
      number == 0 ? fmt::format("graph {}", m_id) : fmt::format("graph {}, part {}", m_id, number + 1);
  auto segment = is_unchanged ? earlier->segment
                              : make_segment({own_queue().device, nodes, part.members, name, m_memory,
                                              earlier != nullptr ? earlier->segment.get() : nullptr});
  if (segment) made.action = graph_replay{std::move(segment)};
  return made;
}

void check_queue(const queue_impl& own, const queue_impl& queue) {
  if (&queue.device != &own.device)
    fail(errc::invalid, "the graph was made for device {}, and not for {}", own.device.device.id,
         queue.device.device.id);
  if (queue.context != own.context)
    fail(errc::invalid, "the graph was made for another context: use the one that it was made with");
}

task_ptr executable_graph::submit(queue_impl& queue, recorded_group& group) {
  const std::size_t named_events = group.after.size();
  const std::lock_guard lock(m_mutex);
  for (const task_ptr& earlier : m_previous) group.after.push_back(earlier);
  task_ptr last;
  if (m_steps.size() == 1 && std::holds_alternative<graph_replay>(m_steps[0].action) && !m_steps[0].kept_alive &&
      group.accessors.entries().empty()) {
    group.action = command(m_steps[0].action);
    group.accessors.place_at(m_steps[0].place);
    group.accessors.add(m_steps[0].accessors);
    last = submit_inner_group(queue, group);
  } else {
    last = submit_steps(queue, group);
  }
  m_previous.assign(1, last);
  last->hides_times = !m_profiling;
  last->set_wait_list(std::span(group.after).first(named_events));
  return last;
}

/// The steps lie between two empty commands, which have the group's own dependencies and accessors.
task_ptr executable_graph::submit_steps(queue_impl& queue, recorded_group& group) {
  const task_ptr start = submit_inner_group(queue, group);
  // If the device refuses a step, the next replay must still follow those before it.
  m_previous.assign(1, start);
  for (const checked_replay replaying; const step& each : m_steps) {
    recorded_group part(queue.device, group.after.get_allocator().resource());
    part.action = command(each.action);
    part.accessors.place_at(each.place);
    part.accessors.add(each.accessors);
    part.kept_alive = each.kept_alive;
    if (each.after.empty()) part.after.push_back(start);
    for (const std::size_t earlier : each.after) part.after.push_back(m_previous[earlier + 1]);
    m_previous.push_back(submit_inner_group(queue, part));
  }
  recorded_group end(queue.device, group.after.get_allocator().resource());
  end.after.assign(m_previous.begin(), m_previous.end());
  end.accessors.add(group.accessors.entries());
  end.kept_alive = m_memory;
  task_ptr last = submit_inner_group(queue, end);
  if (m_profiling) last->timed_from = start;
  return last;
}

std::shared_ptr<const flat_graph> executable_graph::as_subgraph() {
  if (m_memory)
    fail(errc::invalid, "a graph with async_malloc or async_free nodes cannot be a sub-graph: allocate in the parent");
  const std::lock_guard lock(m_mutex);
  return m_flat;
}

void executable_graph::check_updatable() const {
  if (!m_updatable) fail(errc::invalid, "the graph cannot be updated: finalize it with property::graph::updatable");
}

void executable_graph::update(std::span<const changed_node> changes) {
  check_updatable();
  const std::lock_guard lock(m_mutex);
  std::vector<final_node> nodes = m_nodes;
  for (const auto& [graph_id, index, what] : changes) {
    if ((graph_id != m_id && graph_id != m_latest_id) || index >= nodes.size())
      fail(errc::invalid, "node {} of graph {} is not part of this executable graph, which has {} nodes of graph {}",
           index, graph_id, nodes.size(), m_id);
    check_updatable_type(index, what->type);
    nodes[index].what = what;
    nodes[index].captured = nullptr;
  }
  rebuild(std::move(nodes));
}

void executable_graph::update(graph_snapshot source) {
  check_updatable();
  check_queue(own_queue(), impl_of(source.own_queue));
  if (m_memory || source.memory)
    fail(errc::invalid, "a graph with async_malloc or async_free nodes cannot be updated as a whole: finalize it");
  const std::lock_guard lock(m_mutex);
  if (source.nodes.size() != m_nodes.size())
    fail(errc::invalid, "a graph of {} nodes cannot update one of {}: finalize the new graph", source.nodes.size(),
         m_nodes.size());
  for (std::size_t index = 0; index < m_nodes.size(); ++index) {
    check_updatable_type(index, source.nodes[index].what->type);
    check_same_shape(index, m_nodes[index], source.nodes[index]);
  }
  rebuild(std::move(source.nodes));
  m_latest_id = source.id;
}

} // namespace falx::detail
