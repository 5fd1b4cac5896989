// The commands that a recorded group becomes: its action and, for some, steps before and after it.

#include "errors/fail.hpp"
#include "runtime/queues/mutex_lease.hpp"
#include "runtime/queues/recording.hpp"
#include "runtime/scheduler/scheduler.hpp"
#include "runtime/scheduler/workers.hpp"
#include "support/optimisations.hpp"

#include <cstring>

namespace falx::detail {
namespace {

/// The mutex under which the user shares this buffer's host memory, or null.
std::mutex* mutex_of(const access_record& access) {
  using sycl::property::buffer::use_mutex;
  if (!access.buffer_properties.has_property<use_mutex>() || access.memory->initial().how != host_data::use::read_write)
    return nullptr;
  return access.buffer_properties.get_property<use_mutex>().get_mutex_ptr();
}

} // namespace

void recording::check_captures() {
  if (m_capture_failure) std::rethrow_exception(m_capture_failure);
  for (const counted<access_record>& access : m_unbound)
    if (find(*access) == nullptr)
      fail(sycl::errc::kernel_argument,
           "the command uses an accessor that is not bound to its command group: pass it to handler::require");
}

void recording::fill_constants(const kernel_record& kernel) {
  const constant_values& values = m_bundle ? m_bundle->constants : m_constants;
  const auto area = m_request.what.bytes.last(kernel.constant_bytes);
  for (const bound_variable& constant : kernel.constants)
    std::memcpy(&area[constant.value_offset], values.get(constant.variable), constant.bytes);
}

command_ptr recording::submit_step(work what, command_span after, std::span<const requirement> requirements) {
  return queue.submit({std::move(what), after, requirements}, &m_arena);
}

command_ptr recording::submit_action(std::span<const requirement> requirements) {
  m_request.after = m_after;
  m_request.requirements = requirements;
  return queue.submit(std::move(m_request), &m_arena);
}

command_ptr recording::submit_under_mutexes(std::span<const requirement> requirements) {
  // The first step has all the action's dependencies, so that no mutex is held while one of those waits for it.
  std::vector<requirement> before(requirements.begin(), requirements.end());
  std::vector<requirement> after;
  std::vector<std::mutex*> mutexes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    before[i].reads = true;
    std::mutex* mutex = mutex_of(*m_accesses[i].access);
    if (mutex == nullptr) continue;
    mutexes.push_back(mutex);
    // The user may have changed the memory while it was unlocked, and may once it is unlocked again.
    before[i] = after.emplace_back(before[i].memory, before[i].range, nullptr, true, true);
  }
  const auto lease = std::make_shared<mutex_lease>(std::move(mutexes));
  m_after.push_back(submit_step({host_work{[lease] { lease->begin(); }}}, m_after, before));
  const command_ptr action = submit_action(requirements);
  command_ptr last = submit_step({host_work{[lease] { lease->end(); }}}, {&action, 1}, after);
  last->timed_as = action;
  return last;
}

command_ptr recording::submit_with_outputs(std::span<const requirement> requirements, bool under_mutexes) {
  m_request.what.outputs = m_outputs;
  const command_ptr& consumer = m_outputs->consumer;
  command_ptr action;
  try {
    action = under_mutexes ? submit_under_mutexes(requirements) : submit_action(requirements);
  } catch (...) {
    complete(consumer);
    throw;
  }
  // Launches of any queue may wait for the consumer, so it stands outside this queue's order, in which another thread's
  // command could get ahead of it.
  const command_ptr kernel = action->timed_as ? action->timed_as : action;
  const auto consume = [outputs = m_outputs, kernel] { outputs->consume(kernel->wait() == nullptr); };
  schedule({consumer, {&kernel, 1}, {host_work{consume}}, nullptr});
  command_ptr last = submit_step({host_work{}}, std::array{action, consumer});
  last->timed_as = kernel;
  return last;
}

command_ptr recording::release_after(const command_ptr& action) {
  command_ptr last = submit_step({host_work{[kept = std::move(m_kept_alive)] {}}}, {&action, 1});
  last->timed_as = action->timed_as ? action->timed_as : action;
  return last;
}

command_ptr recording::submit() {
  check_captures();
  const auto* launch = std::get_if<kernel_work>(&m_request.what.action);
  if (launch != nullptr) fill_constants(launch->kernel->record);

  std::pmr::vector<requirement> requirements(&m_arena);
  requirements.reserve(m_accesses.size());
  for (const accessed& each : m_accesses) {
    requirement& need = requirements.emplace_back(each.access->needs_on(device_for(*each.access)));
    need.reads &= !each.overwritten;
    // With no action, nothing replaces what `no_init` would give up.
    need.reads |= std::holds_alternative<no_work>(m_request.what.action);
    need.reads |= !enabled(support::optimisation::skipped_copies);
  }
  const bool shared = std::ranges::any_of(m_accesses, [](const accessed& each) { return mutex_of(*each.access); });
  if (shared || m_kept_alive || m_request.what.on_host()) workers::require_thread();

  const std::size_t named_events = m_after.size();
  command_ptr last = m_outputs && launch != nullptr ? submit_with_outputs(requirements, shared)
                     : shared                       ? submit_under_mutexes(requirements)
                                                    : submit_action(requirements);
  if (m_kept_alive) last = release_after(last);
  // Only the event's command gets a wait list. Nothing would clear an inner step's, and a chain would keep its past.
  last->set_wait_list(std::span(m_after).first(named_events));
  return last;
}

} // namespace falx::detail
