#include "backends/opencl/stream.hpp"

#include "backends/opencl/device.hpp"
#include "backends/opencl/filler.hpp"
#include "backends/opencl/kernel.hpp"
#include "backends/opencl/printf_ring.hpp"

#include <utility>

namespace falx::backends::opencl {

stream::stream(device& where, cl_context context, owned_queue queue, bool in_order)
    : m_device(where), m_memory(where.platform().memory()), m_context(context), m_queue(std::move(queue)),
      m_in_order(in_order) {
  if (where.platform().has_separate_cards()) m_relay.emplace(where.platform(), where.id(), m_queue.get());
}

cl_command_queue stream::ordered() {
  static_cast<void>(driver()); // Throws in a forked child, before an extension's function is called.
  if (!m_in_order) FALX_OPENCL(clEnqueueBarrierWithWaitList, m_queue.get(), 0, nullptr, nullptr);
  return m_queue.get();
}

// A driver may hold commands back until the queue is flushed, and the program may never wait for them.
void stream::start() { FALX_OPENCL(clFlush, m_queue.get()); }

std::shared_ptr<printf_buffer> stream::output(bool create) {
  // Only the thread that gives commands creates it, so it can do the copy that this takes outside the lock.
  std::shared_ptr<printf_buffer> made =
      create && m_output == nullptr ? std::make_shared<printf_buffer>(make_printf_ring(m_device)) : nullptr;
  const std::scoped_lock lock(m_mutex);
  if (made != nullptr) m_output = std::move(made);
  return m_output;
}

void stream::run(const launch& command) {
  auto& launched = static_cast<kernel&>(*command.kernel);
  cl_event event = nullptr;
  cl_event* const wanted = m_start != nullptr ? &event : nullptr;
  const auto enqueue = [&](const launch_site& site) {
    launched.enqueue(command, site);
    if (m_start != nullptr) std::exchange(m_start, nullptr)->reset(event);
  };
  if (launched.uses_printf_buffer()) {
    const std::shared_ptr<printf_buffer> ring = output(true);
    enqueue({m_context, ordered(), wanted, ring->address(), ring->make_room()});
    ring->note_launch(reinterpret_cast<native_handle>(ordered()), launched.name());
  } else {
    enqueue({m_context, ordered(), wanted});
  }
  start();
}

void stream::copy(const transfer& command) {
  auto [bytes, rows, slices] = command.extent;
  const auto& to = command.destination_pitch;
  const auto& from = command.source_pitch;
  if (to[0] == bytes && from[0] == bytes) bytes *= std::exchange(rows, 1);
  if (rows == 1 && to[1] == bytes && from[1] == bytes) bytes *= std::exchange(slices, 1);
  cl_command_queue queue = ordered();
  for (std::uint64_t slice = 0; slice < slices; ++slice)
    for (std::uint64_t row = 0; row < rows; ++row) {
      char* const destination = static_cast<char*>(command.destination) + slice * to[1] + row * to[0];
      const char* const source = static_cast<const char*>(command.source) + slice * from[1] + row * from[0];
      m_relay ? m_relay->copy(destination, source, bytes) : m_memory.copy(queue, destination, source, bytes, nullptr);
    }
  start();
}

void stream::fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) {
  const filler how{m_memory, ordered(), m_context == m_device.platform().get(), [this] { ordered(); }};
  how.fill(static_cast<std::byte*>(destination), pattern, count);
  start();
}

void stream::prefetch(const void* pointer, std::uint64_t bytes) { m_memory.prefetch(ordered(), pointer, bytes); }

void stream::run_native(const std::function<void(native_handle)>& enqueue) {
  enqueue(reinterpret_cast<native_handle>(ordered()));
  start();
}

std::unique_ptr<backends::marker> stream::mark(bool timed) {
  m_start = nullptr;
  return std::make_unique<marker>(m_queue.get(), m_context, m_device.clock(), timed, output(false));
}

// The start is taken from the launch's own event, because a driver may still be building the kernel after the marker.
std::unique_ptr<backends::marker> stream::mark_start() {
  auto made = std::make_unique<marker>(m_queue.get(), m_context, m_device.clock(), true, nullptr);
  m_start = made->time_by_launch();
  return made;
}

bool stream::follow(backends::marker& earlier) {
  const auto& point = static_cast<marker&>(earlier);
  if (point.context() != m_context) return false;
  cl_event event = point.event();
  FALX_OPENCL(clEnqueueBarrierWithWaitList, m_queue.get(), 1, &event, nullptr);
  return true;
}

void stream::finish() {
  const std::shared_ptr<printf_buffer> ring = output(false);
  const std::uint64_t launches = ring != nullptr ? ring->launches() : 0;
  FALX_OPENCL(clFinish, m_queue.get());
  if (ring != nullptr) ring->settle(launches);
}

} // namespace falx::backends::opencl
