#pragma once

#include "runtime/kernels/bundle_impl.hpp"
#include "runtime/memory/access_record.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <unordered_map>

namespace falx::detail {

/// A command group as it is being recorded. It lives on the stack of `submit`, and small ones allocate nothing.
class recording final : public command_group {
public:
  /// Where the action uses its buffers.
  enum class placement : std::uint8_t { by_target, device, host };

  explicit recording(queue_impl& owner) : queue(owner) {}

  /// The group, if any, whose function object this thread is copying.
  static recording* capturing() noexcept;
  /// Returns the address that the function object's copy of the accessor gets.
  void* capture_accessor(access_record& access) noexcept;
  void capture_local_accessor() noexcept { m_captured_local = true; }

  void depend_on(command& earlier) { m_after.emplace_back(&earlier); }
  /// Returns the accessor's address in the place that its target names.
  void* require(access_record& access);
  /// Requires it, for a copy or a fill.
  memory_layout locate(access_record& access, bool writing);
  std::size_t reserve_local(std::size_t bytes, std::size_t alignment);
  void* attach(std::size_t bytes, std::size_t zeroed, output_consumer consume);
  void keep_alive(std::shared_ptr<const void> owner) { m_kept_alive = std::move(owner); }

  void use_bundle(std::shared_ptr<const bundle_impl> bundle);
  /// Throws if the group uses a bundle, which has its own.
  constant_values& own_constants();

  /// Each action begins with this, which throws if the group has one already.
  void begin_action(placement where);
  void place_at(placement where) { m_placement = where; }
  /// The kernel to come is hierarchical, and its work-groups have this local size for the user.
  void set_logical_groups(const launch_geometry& geometry) { m_logical_groups = geometry; }
  void set_kernel(kernel_record& kernel, std::span<const std::byte> body, const launch_geometry& geometry);
  void set_scratch(std::size_t pointer_offset, std::size_t bytes);
  void expect_result(const void* pointer);
  void set_host_task(std::unique_ptr<host_function> function);
  void set_copy(const memory_layout& destination, const memory_layout& source);
  void set_fill(const memory_layout& destination, std::span<const std::byte> pattern);
  void set_prefetch(const void* memory, std::size_t bytes) { m_request.what.action = prefetch_work{memory, bytes}; }
  void set_advice(const advice_work& hint) { m_request.what.action = hint; }
  void set_barrier(bool follows_all);

  /// Gives the group to its queue. Returns the command that its event stands for.
  command_ptr submit();

  queue_impl& queue;

private:
  struct accessed {
    counted<access_record> access;
    /// A copy or a fill replaces all that the accessor could read.
    bool overwritten = false;
  };

  accessed* find(const access_record& access);
  device_state* device_for(const access_record& access) const;
  std::span<std::byte> allocate(std::size_t bytes, std::size_t alignment);
  void note_overwritten(std::size_t bytes);
  void check_captures();
  void fill_constants(const kernel_record& kernel);
  command_ptr submit_step(work what, command_span after, std::span<const requirement> requirements = {});
  command_ptr submit_action(std::span<const requirement> requirements);
  command_ptr submit_under_mutexes(std::span<const requirement> requirements);
  command_ptr submit_with_outputs(std::span<const requirement> requirements, bool under_mutexes);
  command_ptr release_after(const command_ptr& action);

  /// Room for the largest arguments that most devices take, and for the lists.
  alignas(work_alignment) std::array<std::byte, 6144> m_room;
  std::pmr::monotonic_buffer_resource m_arena{m_room.data(), m_room.size()};

  command_request m_request;
  bool m_has_action = false;
  placement m_placement = placement::by_target;
  command_list m_after{&m_arena};
  std::pmr::vector<accessed> m_accesses{&m_arena};
  /// Each one's place in `m_accesses`, once they are too many to search. `find` brings it up to date.
  std::optional<std::pmr::unordered_map<const access_record*, std::size_t>> m_places;
  /// The accessor that a copy or a fill writes to.
  const access_record* m_destination = nullptr;
  std::size_t m_local_bytes = 0;
  std::optional<launch_geometry> m_logical_groups;

  /// Captured before the group required them, which it must do before it ends.
  std::pmr::vector<counted<access_record>> m_unbound{&m_arena};
  std::exception_ptr m_capture_failure;
  bool m_captured_local = false;

  constant_values m_constants;
  std::shared_ptr<const bundle_impl> m_bundle;
  std::shared_ptr<kernel_outputs> m_outputs;
  std::shared_ptr<const void> m_kept_alive;
};

inline recording& recording_of(sycl::handler& handler) { return static_cast<recording&>(commands_of(handler)); }

/// What an `interop_handle` refers to.
struct interop_state {
  std::shared_ptr<stream_set> streams;
  sycl::backend backend;
  backends::held_native adopted_context;
  std::vector<counted<access_record>> accesses;
  mutable bool used_native_queue = false;
  mutable std::vector<backends::held_native> native_memories;
};

} // namespace falx::detail
