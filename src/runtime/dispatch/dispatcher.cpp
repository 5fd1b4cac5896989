#include "runtime/dispatch/dispatcher.hpp"

#include "errors/fail.hpp"
#include "runtime/commands/graph_segment.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/decisions/copy_plan.hpp"
#include "runtime/dispatch/checked_stream.hpp"
#include "runtime/dispatch/trace.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"

namespace falx::detail {
namespace {

using backends::graph_plan;

void check_loaded(const prepared_kernel& kernel) {
  if (!kernel.loaded)
    fail(sycl::errc::kernel, "the library that holds kernel {} was closed before the kernel could run",
         kernel.record.description.name);
}

/// Takes a stream's place, and adds each call to a plan.
struct plan_writer {
  void run(const backends::launch& launch) { plan.nodes.push_back({launch}); }
  void copy(const backends::transfer& box) { plan.nodes.push_back({box}); }
  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) {
    plan.nodes.push_back({graph_plan::fill{destination, pattern, count}});
  }

  graph_plan& plan;
};

void run_one_by_one(const graph_plan& plan, backends::stream& driver) {
  for (const graph_plan::node& each : plan.nodes) {
    if (const auto* launch = std::get_if<backends::launch>(&each.what)) driver.run(*launch);
    if (const auto* box = std::get_if<backends::transfer>(&each.what)) driver.copy(*box);
    if (const auto* fill = std::get_if<graph_plan::fill>(&each.what))
      driver.fill(fill->destination, fill->pattern, fill->count);
    if (const auto* enqueue = std::get_if<graph_plan::native_function>(&each.what)) driver.run_native(**enqueue);
  }
}

/// Makes the driver's calls for each kind of command.
template <typename Stream> struct driver_calls {
  void operator()(const no_op&) const {}

  void operator()(const kernel_launch& launch) const {
    const prepared_kernel& kernel = *launch.kernel;
    check_loaded(kernel);
    const auto& [global, local] = launch.geometry;
    driver.run({kernel.loaded.get(),
                bound_arguments != nullptr ? bound_arguments : launch.arguments.bytes().data(),
                {global[0], global[1], global[2]},
                {local[0], local[1], local[2]},
                launch.local_bytes,
                launch.result,
                launch.cooperative});
  }

  void operator()(const memory_copy& copy) const {
    plan_copy(copy.destination, copy.source, [this](const backends::transfer& part) { driver.copy(part); });
  }

  void operator()(const memory_fill& fill) const {
    const auto pattern = fill.pattern.bytes();
    const memory_layout box =
        enabled(support::optimisation::merged_rows) ? simplified(fill.destination) : fill.destination;
    for (std::size_t done = 0; done < box.bytes(); done += box.row_bytes)
      driver.fill(address_in(box, done), pattern, box.row_bytes / pattern.size());
  }

  void operator()(const graph_replay& replay) const {
    const graph_segment& segment = *replay.segment;
    for (const prepared_kernel* kernel : segment.kernels) check_loaded(*kernel);
    std::ranges::for_each(segment.advice, *this);
    std::ranges::for_each(segment.prefetches, *this);
    segment.code ? driver.replay(segment.code) : run_one_by_one(segment.plan, driver);
  }

  void operator()(const memory_prefetch& hint) const { driver.prefetch(hint.memory, hint.bytes); }
  void operator()(const memory_advice& hint) const { driver.advise(hint.memory, hint.bytes, hint.advice); }
  void operator()(const native_call& call) const { driver.run_native(call.enqueue); }
  void operator()(const time_stamp&) const {}
  void operator()(const host_call&) const { FALX_UNREACHABLE(); }

  Stream& driver;
  /// Null unless it takes the place of a kernel's own arguments.
  const std::byte* bound_arguments;
};

/// Makes the calls of a launch, a copy or a fill, and ignores any other command.
template <typename Stream> void make_plain_calls(const driver_calls<Stream>& calls, const command& what) {
  if (const auto* launch = std::get_if<kernel_launch>(&what)) calls(*launch);
  if (const auto* copy = std::get_if<memory_copy>(&what)) calls(*copy);
  if (const auto* fill = std::get_if<memory_fill>(&what)) calls(*fill);
}

/// Under the checker, a graph is submitted node by node, and the CPU has no use for hints.
[[gnu::noinline]] void issue_checked(backends::stream& driver, const task_ptr& execution, const command& what,
                                     const std::byte* bound_arguments) {
  checked_stream checked(driver, execution, what);
  make_plain_calls(driver_calls<checked_stream>{checked, bound_arguments}, what);
  if (const auto* call = std::get_if<native_call>(&what)) driver.run_native(call->enqueue);
}

} // namespace

void dispatcher::issue(const task_ptr& execution, const command& what, std::span<const output_memory> outputs) {
  const auto* launch = std::get_if<kernel_launch>(&what);
  const bool binds = launch != nullptr && (kernel_workspace::is_needed_by(*launch) || !outputs.empty());
  if (binds) m_workspace.reserve(m_pool, target, *launch);
  const bool traced = trace::enabled();
  const bool timed = traced || execution->profiled;
  {
    stream::turn turn(target, execution);
    const std::byte* bound = binds ? bind_arguments(*launch, outputs, turn.driver()) : nullptr;
    if (timed && !execution->is_time_stamp) turn.mark_start();
    if (active_checker != nullptr) [[unlikely]]
      issue_checked(turn.driver(), execution, what, bound);
    else
      std::visit(driver_calls<backends::stream>{turn.driver(), bound}, what);
    if (timed) turn.mark_end();
    turn.commit();
  }
  if (traced) trace::add(target, what, execution->start, execution->end);
}

const std::byte* dispatcher::bind_arguments(const kernel_launch& launch, std::span<const output_memory> outputs,
                                            backends::stream& driver) {
  const auto recorded = launch.arguments.bytes();
  m_bound_arguments.assign(recorded.begin(), recorded.end());
  for (const output_memory& output : outputs) supply(output, m_bound_arguments, driver);
  // The user may capture an exposed stream. A replay of that writes its own constants, and must not rely on earlier
  // ones.
  m_workspace.supply(launch, m_bound_arguments, driver,
                     !target.is_exposed() && enabled(support::optimisation::argument_cache));
  return m_bound_arguments.data();
}

void dispatcher::close() noexcept {
  if (!target.is_open()) return;
  target.close();
  m_workspace.release();
}

void append_to(backends::graph_plan& plan, const command& what) {
  plan_writer writer{plan};
  make_plain_calls(driver_calls<plan_writer>{writer, nullptr}, what);
}

} // namespace falx::detail
