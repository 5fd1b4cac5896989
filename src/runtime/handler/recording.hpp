#pragma once

#include "runtime/handler/launch_builder.hpp"
#include "runtime/handler/submission.hpp"

namespace falx::detail {

class recording;

/// What the rarer actions need beyond their command. A recording has at most one.
class action_state {
public:
  virtual ~action_state() = default;
  /// Is called as the recording ends, and throws if the group is not valid.
  virtual void finish(recording& /*commands*/) {}
  /// Is called with the task of the group's event, once the queue has taken the group.
  virtual void submitted(const task_ptr& /*last*/) {}
};

/// What a `sycl::handler` writes to while a command group function runs. It sees to it that the group gets one action.
/// It lives on the stack of `submit`, and allocates nothing for a group of the usual size.
class recording final : public command_group {
  /// Room for the group's lists. It comes first, since the members below use it.
  alignas(std::max_align_t) std::array<std::byte, 6144> m_room;
  std::pmr::monotonic_buffer_resource m_arena{m_room.data(), m_room.size()};

public:
  explicit recording(queue_impl& owner) : queue(owner), group(owner.device, &m_arena), launch(owner.device) {}

  /// Returns the recording, if any, whose function object this thread is copying.
  static recording* capturing() noexcept;
  /// Returns the address that the function object's copy of the accessor gets.
  void* capture_accessor(access_record& access) noexcept {
    // Only a kernel is captured before its action has begun.
    return group.accessors.capture(access, !m_has_action);
  }

  /// Every action begins with this, which throws if the group has one already.
  void begin_action(placement where);
  void set_kernel(kernel_record& kernel, std::span<const std::byte> body, const launch_geometry& geometry);
  void set_copy(const memory_layout& destination, const memory_layout& source);
  void set_fill(const memory_layout& destination, std::span<const std::byte> pattern);
  void set_barrier(bool follows_all);
  /// The caller has begun the action already, before it copied the function.
  void set_host_task(std::unique_ptr<host_function> function);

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

private:
  bool m_has_action = false;
};

inline recording& recording_of(sycl::handler& handler) { return static_cast<recording&>(commands_of(handler)); }

} // namespace falx::detail
