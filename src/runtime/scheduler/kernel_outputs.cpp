#include "runtime/scheduler/kernel_outputs.hpp"

#include "runtime/device_state.hpp"
#include "runtime/scheduler/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::detail {

void* kernel_outputs::add(std::size_t bytes, std::size_t zeroed, command_group::output_consumer consume) {
  // Outside every address space, and as unlikely to be another argument as any random 64 bits.
  static constinit std::atomic<std::uintptr_t> next{0xB5D3'9E71'6C4A'F280};
  m_outputs.push_back({next.fetch_add(alignof(std::max_align_t), std::memory_order_relaxed), bytes, zeroed, consume});
  return std::bit_cast<void*>(m_outputs.back().placeholder);
}

command_ptr kernel_outputs::take_turn() {
  if (!std::exchange(m_has_turn, true)) {
    auto& [consumers, next] = m_device.outputs;
    const std::lock_guard lock(graph_mutex());
    auto* turn = std::ranges::find_if(consumers, [](const command_ptr& each) { return !each || each->finished(); });
    if (turn == consumers.end()) turn = &consumers[next++ % consumers.size()];
    m_earlier = std::exchange(*turn, consumer);
  }
  if (m_earlier && m_earlier->finished()) m_earlier = {};
  return m_earlier;
}

void kernel_outputs::bind(std::span<std::byte> arguments) {
  for (output& each : m_outputs) {
    const auto placeholder = std::as_bytes(std::span(&each.placeholder, 1));
    while (const auto found = std::ranges::search(arguments, placeholder)) {
      if (!each.memory) each.memory.emplace(m_device, each.bytes, "a kernel's output");
      const char* const address = each.memory->address();
      std::memcpy(found.data(), &address, sizeof address);
    }
  }
}

void kernel_outputs::clear_in(backends::stream& driver) const {
  constexpr std::array<std::byte, 1> zero{};
  for (const output& each : m_outputs)
    if (each.memory) driver.fill(each.memory->address(), zero, each.zeroed);
}

void kernel_outputs::consume(bool succeeded) {
  for (const output& each : std::exchange(m_outputs, {})) {
    if (!succeeded || !each.memory) continue;
    if (m_device.is_host())
      each.consume(each.memory->address(), each.bytes);
    else
      consume_copy(each);
  }
}

/// The copy has a stream of its own, so that it waits for no later work.
void kernel_outputs::consume_copy(const output& source) {
  const auto contents = std::make_unique_for_overwrite<char[]>(source.bytes);
  const command_ptr copy = command::make(consumer->errors);
  const auto streams = std::make_shared<stream_set>(m_device, true);
  try {
    schedule({copy,
              {},
              {copy_work{rows_at(contents.get(), source.bytes), rows_at(source.memory->address(), source.bytes)}},
              streams});
  } catch (const sycl::exception&) {
    copy->fail(std::current_exception(), error_sink::origin::device);
  }
  if (copy->wait() == nullptr) source.consume(contents.get(), source.bytes);
}

} // namespace falx::detail
