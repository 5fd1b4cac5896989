#include "errors/fail.hpp"
#include "runtime/scheduler/command.hpp"

#include <sycl/device.hpp>
#include <sycl/event.hpp>

#include <algorithm>

namespace sycl {
namespace {

using falx::detail::command;

command& profiled_command(const event& object) {
  command* own = command_of(object);
  if (own == nullptr || !own->profiled)
    falx::fail(errc::invalid, "the event has no times: its queue was not made with property::queue::enable_profiling");
  return own->timed_as ? *own->timed_as : *own;
}

struct interval {
  std::uint64_t start;
  std::uint64_t end;
};

/// A device's clock is only estimated from the host's, so its times are moved as far as keeps them in order.
interval times_of(const event& object) {
  command& timed = profiled_command(object);
  if (const std::exception_ptr failure = timed.wait()) std::rethrow_exception(failure);
  if (!timed.start) return {timed.start_time, timed.end_time};
  const std::uint64_t start = timed.start->time();
  const std::uint64_t length = std::max(timed.end->time(), start) - start;
  const std::uint64_t moved = std::max(start, timed.submit_time);
  return {moved, moved + length};
}

void wait_for(command* awaited) {
  if (awaited == nullptr) return;
  awaited->wait();
  awaited->wait_until_accounted_for();
}

void deliver_errors(command* awaited) {
  if (awaited == nullptr) return;
  awaited->errors->deliver();
  for (const auto& earlier : awaited->wait_list()) earlier->errors->deliver();
}

} // namespace

event::event() noexcept {
  static std::atomic<std::uintptr_t> next = 1;
  m_identity = next.fetch_add(2, std::memory_order_relaxed);
}

void event::retain() noexcept {
  command_of(*this)->retain();
  command_of(*this)->add_handle();
}

void event::release() noexcept {
  command_of(*this)->remove_handle();
  command_of(*this)->release();
}

backend event::get_backend() const noexcept {
  if (command_of(*this) != nullptr) return command_of(*this)->errors->backend;
  try {
    return device().get_backend();
  } catch (const exception&) {
    // With no default device there is no default queue to take after.
    return backend::host;
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (command_of(*this) != nullptr)
    for (const auto& earlier : command_of(*this)->wait_list()) events.emplace_back(*earlier);
  return events;
}

void event::wait() const {
  wait_for(command_of(*this));
  if (command_of(*this) != nullptr) command_of(*this)->errors->throw_unhandled();
}

void event::wait_and_throw() const {
  wait_for(command_of(*this));
  deliver_errors(command_of(*this));
}

void event::wait(const std::vector<event>& events) {
  for (const event& each : events) wait_for(command_of(each));
  for (const event& each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  for (const event& each : events) wait_for(command_of(each));
  for (const event& each : events) deliver_errors(command_of(each));
}

info::event_command_status info::event::command_execution_status::query(const sycl::event& object) {
  command* own = command_of(object);
  if (own == nullptr || own->poll()) return event_command_status::complete;
  return own->progress() == command::stage::held ? event_command_status::submitted : event_command_status::running;
}

std::uint64_t info::event_profiling::command_submit::query(const sycl::event& object) {
  return profiled_command(object).submit_time;
}
std::uint64_t info::event_profiling::command_start::query(const sycl::event& object) { return times_of(object).start; }
std::uint64_t info::event_profiling::command_end::query(const sycl::event& object) { return times_of(object).end; }

} // namespace sycl
