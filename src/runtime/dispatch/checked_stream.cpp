#include "runtime/dispatch/checked_stream.hpp"

#include "backends/host/copies.hpp"
#include "backends/host/kernel.hpp"
#include "image/checked_abi.hpp"
#include "runtime/common/checker.hpp"

#include <chrono>
#include <thread>

namespace falx::detail {
namespace {

namespace host = backends::host;

/// The number of steps that are in real streams. While there is one, a new command may depend on it.
constinit std::atomic<std::size_t> deferred_steps = 0;

/// A single task whose argument points to a step, which it owns.
void run_deferred(const void* arguments, const image::host_geometry*, std::uint64_t, std::uint64_t, void*, void*) {
  const std::unique_ptr<std::function<bool()>> step(*static_cast<std::function<bool()>* const*>(arguments));
  // The pause lets the thread that the kernel waits for take the checker's lock.
  while (!(*step)()) std::this_thread::sleep_for(std::chrono::microseconds(100));
  --deferred_steps;
}

host::kernel deferring_kernel() {
  image::kernel description;
  description.kind = image::kernel_kind::single_task;
  description.argument_bytes = description.argument_alignment = sizeof(void*);
  return host::kernel({description, image::code{}, {}, run_deferred});
}

/// Returns null for a kernel that was built without the flag.
const image::checked_kernel* checked_code(const image::kernel& description, const backends::loaded_kernel& loaded) {
  const auto is_checked = [](const image::code& each) {
    return each.target == image::target::host && (each.flags & image::host_code_is_checked) != 0;
  };
  const image::checked_kernel* code = nullptr;
  if (std::ranges::any_of(description.codes, is_checked))
    static_cast<const host::kernel&>(loaded).function(nullptr, nullptr, 0, 0, static_cast<void*>(&code), nullptr);
  return code;
}

} // namespace

checked_stream::checked_stream(backends::stream& driver, task_ptr execution, const command& what)
    : m_driver(driver), m_execution(std::move(execution)), m_task(m_execution.get()), m_what(what) {
  take([task = m_task] { return active_checker->begin(task), true; });
}

checked_stream::~checked_stream() {
  // The checker knows a task by its address, so the last step keeps the task from being reused.
  take([kept = m_execution] { return active_checker->finish(kept.get()), true; });
}

void checked_stream::run(const backends::launch& shape) {
  const image::kernel& description = std::get<kernel_launch>(m_what).kernel->record.description;
  if (const image::checked_kernel* code = checked_code(description, *shape.kernel)) {
    const std::shared_ptr launch = active_checker->prepare(m_task, description, *code, shape);
    return take([launch] { return launch->run(); });
  }
  active_checker->note_unchecked_kernel();
  m_driver.run(shape);
  defer([] { return true; });
}

void checked_stream::copy(const backends::transfer& box) {
  take([task = m_task, box] {
    const host::copy_command copying(box);
    if (active_checker->check_copy(task, box)) copying.run(0, copying.units, nullptr);
    return true;
  });
}

void checked_stream::fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) {
  if (count == 0 || pattern.empty()) return;
  take([task = m_task, destination, kept = std::vector(pattern.begin(), pattern.end()), count] {
    host::fill_command filling(destination, kept, count);
    filling.payload = kept.data();
    if (active_checker->check_fill(task, destination, kept.size() * count)) filling.run(0, count, nullptr);
    return true;
  });
}

void checked_stream::take(step next) {
  if (deferred_steps == 0) {
    m_driver.finish(); // It may hold time stamps, and the fills that prepare a kernel's working memory.
    if (next()) return;
  }
  defer(std::move(next));
}

void checked_stream::defer(step next) {
  host::kernel kernel = deferring_kernel();
  const step* const owned = new step(std::move(next));
  ++deferred_steps;
  m_driver.run({&kernel, static_cast<const void*>(&owned), {1, 1, 1}, {1, 1, 1}, 0});
}

} // namespace falx::detail
