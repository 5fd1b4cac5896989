#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/serial.hpp"
#include "runtime/streams/task.hpp"

#include <sycl/device.hpp>
#include <sycl/event.hpp>

#include <algorithm>

namespace sycl {

using falx::detail::active_checker;
using falx::detail::task_of;

namespace {

using falx::detail::task;

void refuse_recorded(const task* target) {
  if (target != nullptr && target->is_recorded)
    falx::fail(errc::invalid, "the event stands for a node of a graph, so it has no status and cannot be waited for: "
                              "use the event of the graph's submission");
}

task& profiled_task(const event& object) {
  task* own = task_of(object);
  refuse_recorded(own);
  if (own != nullptr && own->hides_times)
    falx::fail(errc::invalid,
               "the event has no times: its graph was not finalized with property::graph::enable_profiling");
  if (own == nullptr || !own->profiled)
    falx::fail(errc::invalid, "the event has no times: its queue was not made with property::queue::enable_profiling");
  return own->timed_as ? *own->timed_as : *own;
}

struct interval {
  std::uint64_t start;
  std::uint64_t end;
};

/// A device's times on the host's clock are only estimates, so they are shifted if they would precede the submission.
interval times_of(task& timed) {
  if (const std::exception_ptr failure = timed.wait()) std::rethrow_exception(failure);
  if (active_checker != nullptr) active_checker->waited_for(&timed);
  if (timed.is_time_stamp) {
    const std::uint64_t time = std::max(timed.end->recorded()->time(), timed.submit_time);
    return {time, time};
  }
  if (!timed.start) return {timed.start_time, timed.end_time};
  const std::uint64_t start = timed.start->recorded()->time();
  const std::uint64_t length = std::max(timed.end->recorded()->time(), start) - start;
  const std::uint64_t moved = std::max(start, timed.submit_time);
  return {moved, moved + length};
}

/// Returns the task with which the event's work starts.
task& first_task(const event& object) {
  task& last = profiled_task(object);
  return task_of(object)->timed_from ? *task_of(object)->timed_from : last;
}

void wait_for(task* target) {
  if (target == nullptr) return;
  refuse_recorded(target);
  target->wait();
  target->wait_until_off_host();
  if (active_checker != nullptr) active_checker->waited_for(target);
}

void deliver_errors(task* target) {
  if (target == nullptr) return;
  target->errors->deliver();
  // The list is copied, since a handler may destroy the event.
  const falx::detail::task_span list = target->wait_list();
  for (const auto& earlier : std::vector(list.begin(), list.end())) earlier->errors->deliver();
}

} // namespace

event::event() noexcept : m_identity(falx::detail::next_odd_serial()) {}

void event::retain() noexcept {
  task_of(*this)->retain();
  task_of(*this)->add_event();
}

void event::release() noexcept {
  task_of(*this)->remove_event();
  task_of(*this)->release();
}

backend event::get_backend() const noexcept {
  if (task_of(*this) != nullptr) return task_of(*this)->errors->backend;
  try {
    return device().get_backend();
  } catch (const exception&) {
    // Such an event has the back end of a default queue, but there is no default device.
    return backend::host;
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (task_of(*this) != nullptr)
    for (const auto& earlier : task_of(*this)->wait_list()) events.emplace_back(*earlier);
  return events;
}

void event::wait() const {
  wait_for(task_of(*this));
  if (task_of(*this) != nullptr) task_of(*this)->errors->throw_unhandled();
}

void event::wait_and_throw() const {
  wait_for(task_of(*this));
  deliver_errors(task_of(*this));
}

void event::wait(const std::vector<event>& events) {
  for (const event& each : events) wait_for(task_of(each));
  for (const event& each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  for (const event& each : events) wait_for(task_of(each));
  for (const event& each : events) deliver_errors(task_of(each));
}

std::uint32_t info::event::reference_count::query(const sycl::event& object) {
  const task* own = task_of(object);
  return own != nullptr ? own->event_count() : 1;
}

info::event_command_status info::event::command_execution_status::query(const sycl::event& object) {
  task* own = task_of(object);
  refuse_recorded(own);
  if (own == nullptr || own->poll()) {
    if (active_checker != nullptr) active_checker->waited_for(own);
    return event_command_status::complete;
  }
  return own->progress() == task::stage::held ? event_command_status::submitted : event_command_status::running;
}

std::uint64_t info::event_profiling::command_submit::query(const sycl::event& object) {
  task& timed = first_task(object);
  return timed.is_time_stamp ? times_of(timed).start : timed.submit_time;
}
std::uint64_t info::event_profiling::command_start::query(const sycl::event& object) {
  return times_of(first_task(object)).start;
}
std::uint64_t info::event_profiling::command_end::query(const sycl::event& object) {
  return times_of(profiled_task(object)).end;
}

} // namespace sycl
