#include "backends/opencl/relay.hpp"

#include "backends/opencl/marker.hpp"
#include "errors/fail.hpp"

#include <cstdio>

namespace falx::backends::opencl {
namespace {

constexpr std::size_t staging_bytes = 16 << 20;

} // namespace

relay::relay(platform_context& platform, cl_device_id device, cl_command_queue queue)
    : m_platform(platform), m_card(platform.card_of(device)), m_own(queue) {}

relay::~relay() {
  if (m_staging == nullptr || forked()) return;
  try {
    FALX_OPENCL(clFinish, m_current);
    m_platform.memory().release(m_staging);
  } catch (const sycl::exception& error) {
    std::fprintf(stderr, "falx: %s\n", error.what());
  }
}

void relay::copy(void* destination, const void* source, std::size_t bytes) {
  cl_command_queue reader = queue_for(source);
  cl_command_queue writer = queue_for(destination);
  pass_to(m_own); // An earlier copy may have failed half-way.
  if (reader == nullptr || writer == nullptr || reader == writer) {
    cl_command_queue only = reader != nullptr ? reader : writer;
    copy_in(only != nullptr ? only : m_own, destination, source, bytes);
    return pass_to(m_own);
  }
  for (std::size_t done = 0; done < bytes; done += staging_bytes) {
    const std::size_t piece = std::min(staging_bytes, bytes - done);
    copy_in(reader, staging(), static_cast<const char*>(source) + done, piece);
    copy_in(writer, static_cast<char*>(destination) + done, staging(), piece);
  }
  pass_to(m_own);
}

cl_command_queue relay::queue_for(const void* pointer) {
  cl_device_id card = m_platform.card_of(m_platform.memory().owner_of(pointer));
  if (card == nullptr) return nullptr;
  if (card == m_card) return m_own;
  owned_queue& queue = m_others[card];
  if (queue == nullptr) queue = make_queue(m_platform.get(), card);
  return queue.get();
}

void relay::pass_to(cl_command_queue next) {
  if (next == m_current) return;
  const owned_event end = end_of(m_current);
  FALX_OPENCL(clFlush, m_current);
  cl_event waits[] = {end.get()};
  FALX_OPENCL(clEnqueueBarrierWithWaitList, next, 1, waits, nullptr);
  m_current = next;
}

void relay::copy_in(cl_command_queue queue, void* destination, const void* source, std::size_t bytes) {
  pass_to(queue);
  m_platform.memory().copy(queue, destination, source, bytes, nullptr);
}

void* relay::staging() {
  if (m_staging == nullptr) m_staging = m_platform.memory().allocate(m_card, memory_kind::host, staging_bytes, 1);
  if (m_staging == nullptr)
    fail(sycl::errc::memory_allocation, "the host has no room for the {} bytes that a copy between two GPUs needs",
         staging_bytes);
  return m_staging;
}

} // namespace falx::backends::opencl
