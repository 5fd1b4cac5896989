#include "runtime/scheduler/scheduler.hpp"

#include "runtime/common/checker.hpp"
#include "runtime/common/clock.hpp"
#include "runtime/decisions/task_engine.hpp"
#include "runtime/dispatch/trace.hpp"
#include "runtime/scheduler/device_state.hpp"
#include "runtime/scheduler/kernel_outputs.hpp"
#include "runtime/streams/workers.hpp"
#include "support/check.hpp"

#include <array>
#include <memory_resource>
#include <ranges>

namespace falx::detail {
namespace {

using step = decision::step;
using ready_list = std::vector<task_ptr>;

/// A submission that has to wait, with the state of its engine.
struct held_submission final : held_state {
  held_submission(const submission& request, const task_engine& so_far)
      : engine(so_far), needs(request.needs.begin(), request.needs.end(), &storage), what(std::move(request.what)),
        streams(runs_on_host(what) ? nullptr : request.streams), extras(std::move(request.extras)) {
    hold_kernel(what);
  }

  /// A small block of its own for `needs` would scatter the heap, and each task of a long queue would then cost more.
  std::array<std::byte, 4 * sizeof(task_ptr)> room;
  std::pmr::monotonic_buffer_resource storage{room.data(), room.size(), std::pmr::new_delete_resource()};
  task_engine engine;
  task_list needs;
  command what;
  std::shared_ptr<stream_set> streams;
  execution_extras extras;
};

held_submission& held_by(const task_ptr& target) { return static_cast<held_submission&>(*target->held); }

std::uintptr_t id_of(const auto& object) { return reinterpret_cast<std::uintptr_t>(&object); }

task_facts facts_of(const submission& request) {
  using enum task_facts::kind;
  if (const auto* call = std::get_if<detail::host_call>(&request.what)) return {call->function ? host_call : empty};
  return {device, id_of(request.streams->device.device.platform), request.extras.outputs != nullptr};
}

dependency_facts facts_of_dependency(const task_ptr& need) {
  using enum dependency_facts::state;
  const task::stage reached = need->progress();
  if (reached < task::stage::issued) return {on_host};
  if (reached == task::stage::done || need->where->progress().has_passed(need->position)) return {finished};
  return {in_stream, id_of(need->where->device.platform), id_of(*need->where)};
}

/// Carries out the engine's steps, as far as `issue`, that need no other thread. Returns the last decision, which is
/// the caller's to carry out unless it is `issue`. Throws if the device refuses the command.
decision drive(task_engine& engine, const submission& request) {
  const auto dependencies = request.needs | std::views::transform([](auto& need) { return facts_of_dependency(need); });
  kernel_outputs* const outputs = request.extras.outputs.get();
  dispatcher* chosen = nullptr;
  try {
    for (;;) {
      switch (const decision decided = engine.decide(dependencies); decided.next) {
      case step::take_output_turn:
        if (outputs->take_turn()) return decided;
        engine.got_output_turn();
        break;
      case step::choose_stream:
        // Libraries share state between calls, and are given the queue's one native handle, so their work keeps to it.
        chosen = std::holds_alternative<native_call>(request.what) ? &request.streams->first_dispatcher()
                                                                   : &request.streams->choose(request.needs);
        engine.chose_stream(id_of(chosen->target));
        break;
      case step::follow:
        chosen->target.follow(*request.needs[decided.dependency]) ? engine.followed() : engine.could_not_follow();
        break;
      case step::issue:
        chosen->issue(request.target, request.what,
                      outputs != nullptr ? outputs->allocate(request.what) : std::span<const output_memory>());
        return decided;
      default: return decided;
      }
    }
  } catch (...) {
    // Whoever waits for the failed task relies on everything before it having ended.
    for (const task_ptr& need : request.needs) need->wait();
    if (chosen != nullptr) chosen->target.finish_quietly();
    if (request.extras.on_failure) request.extras.on_failure(std::current_exception());
    throw;
  }
}

/// In a child process, fails a host task that the parent had not finished when it forked.
void abandon_host_call(const task_ptr& target) {
  if (target->under_way()) return target->set_closing(false);
  const sycl::exception error(sycl::errc::runtime,
                              "a host task was unfinished when the process forked, and runs only in the parent");
  target->fail(std::make_exception_ptr(error), error_sink::origin::host_task);
  // Another thread may have been changing what the function captured, so the child does not destroy it.
  [[maybe_unused]] const held_state* abandoned = target->held.release();
  target->set_closing(false);
  complete(target);
}

void run_host_call(const task_ptr& target) {
  target->advance(task::stage::running);
  if (active_checker != nullptr) active_checker->begin(target.get());
  target->start_time = now();
  try {
    std::get<host_call>(held_by(target).what).function();
  } catch (...) {
    target->fail(std::current_exception(), error_sink::origin::host_task);
  }
  target->end_time = now();
  if (trace::enabled()) trace::add_host_task(target->start_time, target->end_time);

  // The function is destroyed last, since a buffer that it captured waits for this task and for later ones.
  target->set_closing(true);
  if (active_checker != nullptr) active_checker->finish(target.get());
  complete(target);
  target->held.reset();
  if (active_checker != nullptr) active_checker->leave(target.get());
  target->set_closing(false);
}

/// Ends the hold on a task, and returns the tasks that it held back.
ready_list release(const task_ptr& target, task::stage reached) {
  const auto finished_with = std::move(target->held);
  return target->advance(reached);
}

void resume(ready_list ready) noexcept;

/// Moves a held task on as far as it can go. If it gets under way, returns the tasks that it held back.
ready_list move_on(const task_ptr& target) {
  held_submission& held = held_by(target);
  for (;;) {
    decision decided;
    try {
      decided = drive(held.engine, {target, held.needs, std::move(held.what), held.streams, std::move(held.extras)});
    } catch (...) {
      target->fail(std::current_exception(), error_sink::origin::device);
      return release(target, task::stage::done);
    }
    // Once the task waits behind another, any thread may take it on and destroy `held`, so `earlier` is a copy.
    switch (decided.next) {
    case step::wait_until_under_way:
      if (const task_ptr earlier = held.needs[decided.dependency]; earlier->hold_back(target)) return {};
      break;
    case step::take_output_turn:
      if (const task_ptr earlier = held.extras.outputs->take_turn(); earlier && earlier->hold_back(target)) return {};
      break;
    case step::wait_until_finished: {
      const task_ptr earlier = held.needs[decided.dependency];
      earlier->where->watch(earlier, [target] { resume({target}); });
      return {};
    }
    case step::run_on_host:
      held.needs.clear();
      workers::post([target](bool orphaned) { orphaned ? abandon_host_call(target) : run_host_call(target); });
      return {};
    case step::finish:
      for (const task_ptr& need : held.needs)
        if (target->is_join && need->failed()) target->fail(need->wait(), error_sink::origin::device);
      return release(target, task::stage::done);
    case step::issue: return release(target, task::stage::issued);
    case step::choose_stream:
    case step::follow: FALX_UNREACHABLE();
    }
  }
}

/// This is a loop and not a recursion, because one host accessor may be holding back a million tasks.
void resume(ready_list ready) noexcept {
  while (!ready.empty()) {
    ready_list next;
    for (const task_ptr& target : ready)
      for (task_ptr& freed : move_on(target)) next.push_back(std::move(freed));
    ready = std::move(next);
  }
}

} // namespace

void schedule(const submission& request) {
  const task_ptr& target = request.target;
  try {
    task_engine engine(facts_of(request));
    if (drive(engine, request).next == step::issue) {
      if (ready_list freed = target->advance(task::stage::issued, request.shared); !freed.empty())
        resume(std::move(freed));
      return;
    }
    target->held = std::make_unique<held_submission>(request, engine);
  } catch (...) {
    complete(target);
    throw;
  }
  workers::adopt_orphans();
  resume({target});
}

void complete(const task_ptr& target) noexcept { resume(target->advance(task::stage::done)); }

task_ptr schedule_on_host(task_span needs, std::shared_ptr<error_sink> errors, std::function<void()> function) {
  task_ptr target = task::make(std::move(errors));
  schedule({target, needs, host_call{std::move(function)}, nullptr});
  return target;
}

task_ptr join(task_span needs) {
  task_ptr target = task::make(nullptr);
  target->is_join = true;
  schedule({target, needs, host_call{}, nullptr});
  return target;
}

} // namespace falx::detail
