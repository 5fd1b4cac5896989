#include "runtime/dispatch/dispatcher.hpp"

#include "errors/fail.hpp"
#include "runtime/decisions/copy_plan.hpp"
#include "runtime/dispatch/trace.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"

namespace falx::detail {
namespace {

/// Makes the driver's calls for each kind of command.
struct driver_calls {
  void operator()(const no_op&) const {}

  void operator()(const kernel_launch& launch) const {
    const prepared_kernel& kernel = *launch.kernel;
    if (!kernel.loaded)
      fail(sycl::errc::kernel, "the library that holds kernel {} was closed before the kernel could run",
           kernel.record.description.name);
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

  void operator()(const memory_prefetch& hint) const { driver.prefetch(hint.memory, hint.bytes); }
  void operator()(const memory_advice& hint) const { driver.advise(hint.memory, hint.bytes, hint.advice); }
  void operator()(const native_call& call) const { driver.run_native(call.enqueue); }
  void operator()(const time_stamp&) const {}
  void operator()(const host_call&) const { FALX_UNREACHABLE(); }

  backends::stream& driver;
  /// Null unless it takes the place of a kernel's own arguments.
  const std::byte* bound_arguments;
};

} // namespace

void dispatcher::issue(const task_ptr& execution, const command& what, std::span<const output_memory> outputs) {
  const auto* launch = std::get_if<kernel_launch>(&what);
  const bool binds = launch != nullptr && (launch->scratch_offset || launch->cooperative ||
                                           !launch->kernel->record.constants.empty() || !outputs.empty());
  if (binds) {
    if (launch->scratch_offset) m_scratch.reserve(m_pool, target, scratch_counter_bytes + launch->scratch_bytes);
    if (launch->cooperative) m_root_barrier.reserve(m_pool, target, scratch_counter_bytes);
    m_constants.reserve(m_pool, target, launch->kernel->record.constant_bytes);
  }
  const bool traced = trace::enabled();
  const bool timed = traced || execution->profiled;
  {
    stream::turn turn(target, execution);
    const std::byte* bound = binds ? bind_arguments(*launch, outputs, turn.driver()) : nullptr;
    if (timed && !execution->is_time_stamp) turn.mark_start();
    std::visit(driver_calls{turn.driver(), bound}, what);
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
  if (!launch.kernel->record.constants.empty())
    m_constants.supply(launch, m_bound_arguments, driver,
                       !target.is_exposed() && enabled(support::optimisation::argument_cache));
  if (launch.scratch_offset) m_scratch.supply(*launch.scratch_offset, m_bound_arguments, driver);
  if (launch.cooperative)
    if (const auto offset = launch.kernel->record.offset_of(image::runtime_value::root_barrier))
      m_root_barrier.supply(*offset, m_bound_arguments, driver);
  return m_bound_arguments.data();
}

void dispatcher::close() noexcept {
  if (!target.is_open()) return;
  target.close();
  m_scratch.release();
  m_root_barrier.release();
  m_constants.release();
}

} // namespace falx::detail
