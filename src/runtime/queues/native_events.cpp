// Events that stand for the user's native events.

#include "backends/native_objects.hpp"
#include "runtime/queues/queue_impl.hpp"
#include "runtime/streams/workers.hpp"

#include <sycl/interop.hpp>

namespace falx::detail {
namespace {

/// Puts the task in a stream of its own, behind the events. Its dependents then need no wait on the host.
void follow_in_stream(const task_ptr& target, const native_handles& events, device_impl& device) {
  const auto streams = std::make_shared<stream_set>(state_of(device), true);
  // This is done at once, because the user may record or destroy the events as soon as `make_event` returns.
  const native_handle queue = streams->first().expose();
  for (const native_handle each : events) device.backend.interop().objects()->follow_event(queue, each);
  schedule({target, {}, no_op{}, streams});
}

/// Holds the task until the driver reports the end of every event. No thread waits, since one may never end.
void follow_on_host(const task_ptr& target, const native_handles& events, backends::native_objects& objects) {
  workers::require_thread();
  // This function has a share of the count too, so that it cannot reach 0 early.
  const auto unfinished = std::make_shared<std::atomic<std::size_t>>(events.size() + 1);
  const auto count_one = [target, unfinished](const std::exception_ptr& failure) {
    if (failure) target->fail(failure, error_sink::origin::device);
    if (--*unfinished == 0) workers::post([target](bool /*orphaned*/) { complete(target); });
  };
  for (const native_handle each : events)
    if (!objects.when_finished(each, count_one)) --*unfinished;
  if (--*unfinished == 0) complete(target);
}

} // namespace

sycl::event adopt_events(const native_handles& events, const sycl::context& owner) {
  device_impl& device = main_device(impl_of(owner));
  backends::native_objects& objects = *device.backend.interop().objects();
  const task_ptr made = task::make(std::make_shared<error_sink>(impl_of(owner).handler, owner.get_backend()));
  std::vector<backends::held_native> held;
  for (const native_handle each : events) held.push_back(objects.hold(backends::native_kind::event, each));
  made->adopted = std::make_unique<adopted_events>(device, std::move(held));
  objects.can_follow_events() ? follow_in_stream(made, events, device) : follow_on_host(made, events, objects);
  return sycl::event(*made);
}

native_handles natives_of(const sycl::event& event) {
  const task* own = task_of(event);
  if (own == nullptr || !own->adopted) return {native_of(event)};
  native_handles events;
  for (const backends::held_native& each : own->adopted->events) {
    events.push_back(backends::handle_of(each));
    own->adopted->device.backend.interop().retain(backends::native_kind::event, events.back());
  }
  return events;
}

} // namespace falx::detail
