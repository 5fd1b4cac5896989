#include "backends/opencl/printf_buffer.hpp"

#include "backends/opencl/device.hpp"
#include "backends/opencl/printf_records.hpp"
#include "errors/fail.hpp"

#include <cstdio>

namespace falx::backends::opencl {

using image::printf_ring;

void printf_buffer::ring_releaser::operator()(printf_ring* ring) const noexcept {
  try {
    owner->release(memory_kind::device, ring, sizeof *ring);
  } catch (const sycl::exception& error) {
    std::fprintf(stderr, "falx: %s\n", error.what());
  }
}

printf_buffer::printf_buffer(device& where)
    : m_device(where), m_reader(make_queue(where.context(), where.id())),
      m_ring(static_cast<printf_ring*>(where.allocate(memory_kind::device, sizeof(printf_ring), 8)), {&where}) {
  if (m_ring == nullptr)
    fail(sycl::errc::memory_allocation, "{} has no room for the {} bytes that printf and assert in kernels need",
         where.description().name, sizeof(printf_ring));
  static constexpr image::printf_counters zeros{};
  where.platform().memory().copy(m_reader.get(), m_ring.get(), &zeros, sizeof zeros, nullptr);
  FALX_OPENCL(clFinish, m_reader.get());
}

printf_buffer::~printf_buffer() {
  while (!m_pending.empty() && !forked()) {
    try {
      print_oldest();
    } catch (const sycl::exception& error) {
      // The driver may still write to the snapshots, so they are leaked.
      std::fprintf(stderr, "falx: the output of kernel %s is lost: %s\n", m_pending.front().kernel.c_str(),
                   error.what());
      static_cast<void>(new auto(std::move(m_pending)));
      return;
    }
  }
}

std::uint32_t printf_buffer::make_room() {
  const std::scoped_lock lock(m_mutex);
  while (!m_pending.empty() && has_finished(m_pending.front().taken.get())) print_oldest();
  return m_seen.written + printf_ring::capacity;
}

void printf_buffer::note_launch(cl_command_queue queue, const std::string& kernel) {
  const std::scoped_lock lock(m_mutex);
  snapshot& next = m_pending.emplace_back(kernel);
  cl_event event = nullptr;
  try {
    m_device.platform().memory().copy(queue, &next.counters, m_ring.get(), sizeof next.counters, &event);
  } catch (...) {
    m_pending.pop_back();
    throw;
  }
  next.taken.reset(event);
  ++m_launches;
}

void printf_buffer::settle(std::uint64_t count) {
  const std::scoped_lock lock(m_mutex);
  while (m_printed < count) print_oldest();
  if (m_failures.empty() || m_failures.front().launch >= count) return;
  const std::string text = std::move(m_failures.front().text);
  std::erase_if(m_failures, [&](const failure& one) { return one.launch < count; });
  fail(sycl::errc::kernel, "{}", text);
}

void printf_buffer::print_oldest() {
  const snapshot& oldest = m_pending.front();
  wait_for(oldest.taken.get());
  const image::printf_counters& now = oldest.counters;
  const record_texts texts = read_records(fetch(m_seen.written, now.written - m_seen.written));
  if (!texts.output.empty()) {
    std::fwrite(texts.output.data(), 1, texts.output.size(), stdout);
    std::fflush(stdout);
  }
  if (now.lost != m_seen.lost)
    std::fprintf(stderr,
                 "falx: %u messages of kernel %s are lost: OpenCL kernels may print %zu MiB between two waits\n",
                 now.lost - m_seen.lost, oldest.kernel.c_str(), sizeof(printf_ring) >> 20);
  if (now.failed != m_seen.failed) {
    std::string text = fmt::format("kernel {} failed in {} work-item(s)", oldest.kernel, now.failed - m_seen.failed);
    if (!texts.first_failure.empty()) text += ": " + texts.first_failure;
    std::fprintf(stderr, "falx: %s\n", text.c_str());
    m_failures.push_back({m_printed, std::move(text)});
  }
  m_seen = now;
  m_pending.pop_front();
  ++m_printed;
}

std::vector<std::uint64_t> printf_buffer::fetch(std::uint32_t first, std::uint32_t count) {
  std::vector<std::uint64_t> words(std::min(count, printf_ring::capacity));
  for (std::size_t done = 0; done < words.size();) {
    const std::size_t start = (first + done) % printf_ring::capacity;
    const std::size_t run = std::min(words.size() - done, printf_ring::capacity - start);
    m_device.platform().memory().copy(m_reader.get(), &words[done], &m_ring->words[start], run * 8, nullptr);
    FALX_OPENCL(clFinish, m_reader.get());
    done += run;
  }
  return words;
}

} // namespace falx::backends::opencl
