#include "runtime/scheduler/kernel_outputs.hpp"

#include "runtime/scheduler/device_state.hpp"
#include "runtime/scheduler/scheduler.hpp"
#include "runtime/streams/task_locks.hpp"

#include <algorithm>

namespace falx::detail {

task_ptr kernel_outputs::take_turn() {
  if (!std::exchange(m_is_in_line, true)) {
    auto& [consumers, next] = m_device.outputs;
    const std::lock_guard lock(lock_for(&m_device.outputs).mutex);
    auto* turn = std::ranges::find_if(consumers, [](const task_ptr& each) { return !each || each->finished(); });
    if (turn == consumers.end()) turn = &consumers[next++ % consumers.size()];
    m_earlier = std::exchange(*turn, consumer);
  }
  if (m_earlier && m_earlier->finished()) m_earlier = {};
  return m_earlier;
}

std::span<const output_memory> kernel_outputs::allocate(const command& launch) {
  return m_outputs = allocate_outputs(std::get<kernel_launch>(launch), m_device.memory);
}

void kernel_outputs::consume(bool succeeded) {
  const auto outputs = std::exchange(m_outputs, {});
  if (!succeeded) return;
  for (const output_memory& each : outputs) {
    if (m_device.is_host())
      each.request.consume(each.memory.address(), each.request.bytes);
    else
      consume_copy(each);
  }
}

/// The copy has a stream of its own, so that it waits for no later work.
void kernel_outputs::consume_copy(const output_memory& source) {
  const std::size_t bytes = source.request.bytes;
  const auto contents = std::make_unique_for_overwrite<char[]>(bytes);
  const task_ptr copy = task::make(consumer->errors);
  const auto streams = std::make_shared<stream_set>(m_device, true);
  try {
    schedule({copy, {}, memory_copy{rows_at(contents.get(), bytes), rows_at(source.memory.address(), bytes)}, streams});
  } catch (const sycl::exception&) {
    copy->fail(std::current_exception(), error_sink::origin::device);
  }
  if (copy->wait() == nullptr) source.request.consume(contents.get(), bytes);
}

} // namespace falx::detail
