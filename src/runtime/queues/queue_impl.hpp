#pragma once

#include "runtime/device_state.hpp"
#include "runtime/memory/storage.hpp"
#include "runtime/scheduler/pruned_list.hpp"

#include <sycl/queue.hpp>

namespace falx::detail {

/// What a finished command group asks of its queue.
struct command_request {
  work what;
  command_span after;
  std::span<const requirement> requirements;
  /// It follows all the queue's earlier commands, or precedes all its later ones, even if the queue is out of order.
  bool follows_all = false;
  bool precedes_all = false;
};

class queue_impl {
public:
  /// With a handle, it runs in that native queue.
  queue_impl(sycl::context owner, const sycl::device& where, const sycl::async_handler& handler,
             sycl::property_list given, backends::native_handle adopted = 0);
  ~queue_impl() { errors->close(); }

  /// Any thread may call these.
  command_ptr submit(command_request&& request, std::pmr::memory_resource* arena);
  void wait();
  bool empty();

  const sycl::context context;
  device_state& device;
  const sycl::property_list properties;
  const std::shared_ptr<error_sink> errors;
  const std::shared_ptr<stream_set> streams;

private:
  /// The mutex is held.
  void add_unfinished(command_list& commands) const;

  const bool m_in_order;
  const bool m_profiling;
  /// Held while a command is given to a stream, which keeps a queue's order without holding commands back.
  std::mutex m_mutex;
  /// What every later command follows: the last one, or out of order, the last barrier.
  command_ptr m_fence;
  /// The commands that were not given to a stream at once. The streams speak for the rest.
  pruned_list<command_ptr> m_held;
  /// Those of them that a barrier has followed. The fence stands for them, so only `wait` looks here.
  pruned_list<command_ptr> m_fenced;
};

} // namespace falx::detail
