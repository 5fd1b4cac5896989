#include "runtime/scheduler/scheduler.hpp"

#include "runtime/device_state.hpp"
#include "runtime/scheduler/kernel_outputs.hpp"
#include "runtime/scheduler/trace.hpp"
#include "runtime/scheduler/workers.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>

namespace falx::detail {

/// A command's work and dependencies, copied from the caller.
struct kept_work {
  explicit kept_work(submission& request)
      : what(std::move(request.what)), needs(request.needs.begin(), request.needs.end(), &storage),
        streams(what.on_host() ? nullptr : request.streams) {
    std::size_t alignment = alignof(std::max_align_t);
    if (const auto* launch = std::get_if<kernel_work>(&what.action)) {
      kernel.emplace(launch->kernel->record);
      alignment = std::max<std::size_t>(alignment, launch->kernel->record.description.argument_alignment);
    }
    if (what.bytes.empty()) return;
    auto* copy = static_cast<std::byte*>(storage.allocate(what.bytes.size(), alignment));
    std::ranges::copy(what.bytes, copy);
    what.bytes = {copy, what.bytes.size()};
  }

  /// Small blocks of their own would scatter the heap, and each command of a long queue would then cost more.
  std::array<std::byte, 96> room;
  std::pmr::monotonic_buffer_resource storage{room.data(), room.size(), std::pmr::new_delete_resource()};
  work what;
  command_list needs;
  /// Those before it stop the command no longer.
  std::size_t next_need = 0;
  std::shared_ptr<stream_set> streams;
  std::optional<kernel_hold> kernel;
};

void kept_work_deleter::operator()(kept_work* work) const { delete work; }

namespace {

using ready_list = std::vector<command_ptr>;

void resume(ready_list ready) noexcept;

/// Whether a command for `streams` must wait on the host before it can depend on this one.
bool stops(const command& need, const stream_set* streams) {
  if (!need.under_way()) return true;
  if (need.finished()) return false;
  return streams == nullptr || &need.where->owner.device.platform != &streams->device.device.platform;
}

/// Returns null once the work is issued, or else a dependency that the stream's driver cannot follow.
const command_ptr* issue(const command_ptr& target, command_span needs, const work& what, stream_set& streams) {
  stream* chosen = nullptr;
  try {
    chosen = &streams.choose(needs);
    for (const command_ptr& need : needs)
      if (need->where != chosen && !need->finished() && !chosen->follow(*need)) return &need;
    chosen->issue(target, what);
    return nullptr;
  } catch (...) {
    // Whoever waits for the failed command relies on all before it having ended.
    for (const command_ptr& need : needs) need->wait();
    if (chosen != nullptr) chosen->finish_quietly();
    if (what.on_failure) what.on_failure(std::current_exception());
    throw;
  }
}

void run_on_host(const command_ptr& target, bool orphaned) {
  if (orphaned) {
    if (target->under_way()) return target->set_closing(false);
    const sycl::exception error(sycl::errc::runtime,
                                "a host task was unfinished when the process forked, and runs only in the parent");
    target->fail(std::make_exception_ptr(error), error_sink::origin::host_task);
    // Another thread may have been changing what the function captured, so the child leaves it alone.
    [[maybe_unused]] const kept_work* abandoned = target->kept.release();
    target->set_closing(false);
    return complete(target);
  }
  target->advance(command::stage::running);
  target->start_time = now();
  try {
    std::get<host_work>(target->kept->what.action).function();
  } catch (...) {
    target->fail(std::current_exception(), error_sink::origin::host_task);
  }
  target->end_time = now();
  if (trace::enabled()) trace::add_host_task(target->start_time, target->end_time);

  // The function is destroyed last, since a buffer that it captured waits for this command and for later ones.
  target->set_closing(true);
  complete(target);
  target->kept.reset();
  target->set_closing(false);
}

void resume_when_finished(const command_ptr& need, const command_ptr& target) {
  need->where->watch(need, [target] { resume({target}); });
}

/// For host work that has no function, once its needs have finished.
ready_list end_at_once(const command_ptr& target) {
  const auto finished_with = std::move(target->kept);
  if (target->is_join)
    for (const command_ptr& need : finished_with->needs)
      if (need->failed()) target->fail(need->wait(), error_sink::origin::device);
  return target->advance(command::stage::done);
}

/// Moves a held command on as far as it can go. Returns those that it held back, if it is now under way.
ready_list step(const command_ptr& target) {
  kept_work& kept = *target->kept;
  while (kept.next_need < kept.needs.size()) {
    // A copy, since another thread may take the target on as soon as it waits behind this one.
    const command_ptr need = kept.needs[kept.next_need];
    if (!need->under_way() && need->hold_back(target)) return {};
    if (stops(*need, kept.streams.get())) return resume_when_finished(need, target), ready_list{};
    ++kept.next_need;
  }
  if (kept.what.outputs)
    if (const command_ptr earlier = kept.what.outputs->take_turn(); earlier && earlier->hold_back(target)) return {};
  if (kept.what.on_host()) {
    if (!std::get<host_work>(kept.what.action).function) return end_at_once(target);
    kept.needs.clear();
    workers::post([target](bool orphaned) { run_on_host(target, orphaned); });
    return {};
  }
  auto reached = command::stage::issued;
  try {
    if (const command_ptr* need = issue(target, kept.needs, kept.what, *kept.streams))
      return resume_when_finished(command_ptr(*need), target), ready_list{};
  } catch (...) {
    target->fail(std::current_exception(), error_sink::origin::device);
    reached = command::stage::done;
  }
  const auto finished_with = std::move(target->kept);
  return target->advance(reached);
}

/// A loop, not a recursion: one host accessor may be holding back a million commands.
void resume(ready_list ready) noexcept {
  while (!ready.empty()) {
    ready_list next;
    for (const command_ptr& target : ready)
      for (command_ptr& freed : step(target)) next.push_back(std::move(freed));
    ready = std::move(next);
  }
}

bool try_issue_now(const submission& request) {
  const auto stopped_by = [&](const command_ptr& need) { return stops(*need, request.streams.get()); };
  if (request.what.on_host() || std::ranges::any_of(request.needs, stopped_by)) return false;
  if (request.what.outputs && request.what.outputs->take_turn()) return false;
  return issue(request.target, request.needs, request.what, *request.streams) == nullptr;
}

} // namespace

void schedule(submission&& request) {
  const command_ptr& target = request.target;
  try {
    if (try_issue_now(request)) return resume(target->advance(command::stage::issued, request.shared));
    target->kept.reset(new kept_work(request));
  } catch (...) {
    complete(target);
    throw;
  }
  workers::adopt_orphans();
  resume({target});
}

void complete(const command_ptr& target) noexcept { resume(target->advance(command::stage::done)); }

command_ptr schedule_on_host(command_span needs, std::shared_ptr<error_sink> errors, std::function<void()> function) {
  command_ptr target = command::make(std::move(errors));
  schedule({target, needs, {host_work{std::move(function)}}, nullptr});
  return target;
}

command_ptr join(command_span needs) {
  command_ptr target = command::make(nullptr);
  target->is_join = true;
  schedule({target, needs, {host_work{}}, nullptr});
  return target;
}

} // namespace falx::detail
