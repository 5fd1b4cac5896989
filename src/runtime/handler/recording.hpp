#pragma once

#include "runtime/handler/launch_builder.hpp"
#include "runtime/handler/submission.hpp"

#include <sycl/detail/graph_declarations.hpp>

namespace falx::detail {

struct parameter_use;

using sycl::ext::oneapi::experimental::node_type;

/// A native command's function, as a graph calls it. The capture is null if the work is to run now.
using node_function = std::function<void(backends::native_handle queue, backends::native_capture* capture)>;

/// What the rarer actions need beyond their command. A recording has at most one.
class action_state {
public:
  virtual ~action_state() = default;
  /// Is called as the recording ends, and throws if the group is not valid.
  virtual void finish(recording& /*commands*/) {}
  /// Is called with the task of the group's event, once the queue or a graph has taken the group. A node that
  /// is added explicitly has no task.
  virtual void submitted(const task_ptr& /*last*/) {}
  /// Ends the recording, and gives the group to its queue. Returns the task of the group's event.
  virtual task_ptr submit(recording& commands);
  /// Returns nothing unless the action is a native command.
  virtual node_function for_graph() { return {}; }
};

/// What a `sycl::handler` writes to while a command group function runs. It sees to it that the group gets one action.
/// It lives on the stack of `submit`, and allocates nothing for a group of the usual size.
class recording final : public command_group {
  /// Room for the group's lists. It comes first, since the members below use it.
  alignas(std::max_align_t) std::array<std::byte, 6144> m_room;
  std::pmr::monotonic_buffer_resource m_arena{m_room.data(), m_room.size()};

public:
  explicit recording(queue_impl& owner)
      : queue(owner), group(owner.device, &m_arena), launch(owner.device), graph(owner.recorder()) {}

  /// Returns the recording, if any, whose function object this thread is copying.
  static recording* capturing() noexcept;
  /// Returns the address that the function object's copy of the accessor gets.
  void* capture_accessor(access_record& access) noexcept {
    // Only a kernel is captured before its action has begun.
    return group.accessors.capture(access, !m_has_action);
  }

  /// Every action begins with this, which throws if the group has one already.
  void begin_action(placement where);
  void set_kernel(kernel_record& kernel, std::span<const std::byte> body, const launch_geometry& given);
  void set_copy(const memory_layout& destination, const memory_layout& source);
  void set_fill(const memory_layout& destination, std::span<const std::byte> pattern);
  void set_barrier(bool follows_all);
  /// The caller has begun the action already, before it copied the function.
  void set_host_task(std::unique_ptr<host_function> function);

  bool has_action() const { return m_has_action; }
  /// Makes the group a node of that task's graph, if it is not one already. The task `is_recorded`.
  void follow_node(const task& earlier);

  /// Throws if the group has a state already, which means that `set_arg` was called for something that takes none.
  template <typename State> State& add_state() {
    if (state) refuse_arguments();
    return static_cast<State&>(*(state = std::make_unique<State>()));
  }
  [[noreturn]] static void refuse_arguments();

  /// Ends the recording. Throws if the group is not valid.
  recorded_group&& finish();

  queue_impl& queue;
  /// Null for most groups. It is destroyed after `group`.
  std::unique_ptr<action_state> state;
  recorded_group group;
  launch_builder launch;

  /// The graph of which the group becomes a node. It is null if the group is to run.
  std::shared_ptr<graph_recorder> graph;
  /// Whether it was a dependency that set `graph`, so that the queue has yet to begin recording.
  bool joins_graph = false;
  /// An action that leaves this empty cannot be a node.
  node_type type = node_type::empty;
  /// Names a feature that the group uses and graphs do not allow, or is null.
  const char* unrecordable = nullptr;
  /// Null unless the group is being added to a graph explicitly.
  std::vector<parameter_use>* parameters = nullptr;

private:
  bool m_has_action = false;
};

inline recording& recording_of(sycl::handler& handler) { return static_cast<recording&>(commands_of(handler)); }

} // namespace falx::detail
