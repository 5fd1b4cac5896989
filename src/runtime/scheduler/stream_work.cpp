// How each kind of work reaches the driver.

#include "errors/fail.hpp"
#include "runtime/device_state.hpp"
#include "runtime/scheduler/copy_plan.hpp"
#include "runtime/scheduler/stream.hpp"
#include "runtime/scheduler/trace.hpp"
#include "support/check.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::detail {
namespace {

constexpr std::size_t least_workspace_bytes = 64 * 1024;

} // namespace

void stream::issue(const command_ptr& target, const work& what) {
  if (const auto* launch = std::get_if<kernel_work>(&what.action)) {
    if (launch->scratch_offset) reserve(m_scratch, scratch_counter_bytes + launch->scratch_bytes);
    reserve(m_constants, launch->kernel->record.constant_bytes);
    if (what.outputs) what.outputs->bind(what.bytes);
  }
  const bool traced = trace::enabled();
  const bool timed = traced || target->profiled;

  command_ptr previous;
  {
    const std::lock_guard lock(m_mutex);
    // Waiting for an event that the user has kept must not take in later work, which may be waiting for the user.
    if (m_last && m_last->has_handles() && !m_last->end && !idle()) m_last->end = marker_from(end());
    if (!m_listed) {
      owner.streams.list_as_busy(*this);
      m_listed = true;
    }
    // Counted first: after a failure, the stream must not seem idle.
    const std::uint64_t position = end() + 1;
    m_issued.store(position, std::memory_order_release);
    if (what.outputs) what.outputs->clear_in(*m_driver);
    if (const auto* launch = std::get_if<kernel_work>(&what.action)) supply_workspaces(*launch, what.bytes);
    if (timed) target->start = m_driver->mark_start();
    std::visit([&](const auto& action) { perform(action, what.bytes); }, what.action);
    if (timed) {
      target->end = m_marker = m_driver->mark(true);
      m_marker_position = position;
    }
    target->where = this;
    target->position = position;
    previous = std::exchange(m_last, target);
  }
  if (traced) trace::add(*this, what, target->start, target->end);
}

void stream::reserve(workspace& space, std::size_t bytes) {
  if (space.bytes.load(std::memory_order_acquire) >= bytes) return;
  const std::size_t wanted = std::bit_ceil(std::max(bytes, least_workspace_bytes));
  pooled_memory fresh(owner, wanted, "a kernel's working memory");
  const std::lock_guard lock(m_mutex);
  if (space.bytes >= bytes) return;
  if (m_exposed) {
    m_outgrown.push_back(space.block);
    space.block = {};
  }
  fresh.swap(space.block);
  space.has_zeroed_counters = false;
  m_constant_values.clear();
  space.bytes = wanted;
}

void stream::supply_constants(const prepared_kernel& kernel, std::span<std::byte> bytes) {
  const auto values = bytes.last(kernel.record.constant_bytes);
  // A replay of the user's recording writes its own values here, and must not depend on what is here before it.
  if (m_exposed || !std::ranges::equal(values, m_constant_values) || !enabled(support::optimisation::argument_cache)) {
    m_constant_values.clear();
    m_driver->fill(m_constants.block.address, values, 1);
    m_constant_values.assign(values.begin(), values.end());
  }
  for (const bound_variable& constant : kernel.record.constants) {
    const void* address = static_cast<char*>(m_constants.block.address) + constant.value_offset;
    std::memcpy(&bytes[constant.pointer_offset], &address, sizeof address);
  }
}

void stream::supply_workspaces(const kernel_work& launch, std::span<std::byte> bytes) {
  if (!launch.kernel->record.constants.empty()) supply_constants(*launch.kernel, bytes);
  if (!launch.scratch_offset) return;
  std::memcpy(&bytes[*launch.scratch_offset], &m_scratch.block.address, sizeof(void*));
  if (m_scratch.has_zeroed_counters) return;
  // Each kernel leaves the counters at zero, so once is enough, if that fill does run now.
  constexpr std::array<std::byte, 4> zeros{};
  m_driver->fill(m_scratch.block.address, zeros, scratch_counter_bytes / zeros.size());
  m_scratch.has_zeroed_counters = !m_driver->is_capturing();
}

void stream::perform(const kernel_work& launch, std::span<std::byte> bytes) {
  const prepared_kernel& kernel = *launch.kernel;
  if (!kernel.loaded)
    fail(sycl::errc::kernel, "the library that holds kernel {} was closed before the kernel could run",
         kernel.record.description.name);
  const auto& [global, local] = launch.geometry;
  m_driver->run({kernel.loaded.get(),
                 bytes.data(),
                 {global[0], global[1], global[2]},
                 {local[0], local[1], local[2]},
                 launch.local_bytes,
                 launch.result});
}

void stream::perform(const copy_work& copy, std::span<std::byte>) {
  plan_copy(copy.destination, copy.source, [this](const backends::transfer& part) { m_driver->copy(part); });
}

void stream::perform(const fill_work& fill, std::span<std::byte> pattern) {
  const memory_layout box =
      enabled(support::optimisation::merged_rows) ? simplified(fill.destination) : fill.destination;
  for (std::size_t done = 0; done < box.bytes(); done += box.row_bytes)
    m_driver->fill(address_in(box, done), pattern, box.row_bytes / pattern.size());
}

void stream::perform(const prefetch_work& hint, std::span<std::byte>) { m_driver->prefetch(hint.memory, hint.bytes); }

void stream::perform(const advice_work& hint, std::span<std::byte>) {
  m_driver->advise(hint.memory, hint.bytes, hint.advice);
}

void stream::perform(const host_work&, std::span<std::byte>) { FALX_UNREACHABLE(); }

} // namespace falx::detail
