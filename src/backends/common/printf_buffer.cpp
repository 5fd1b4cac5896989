#include "backends/common/printf_buffer.hpp"

#include "backends/common/printf_records.hpp"
#include "errors/fail.hpp"

#include <cstdio>

namespace falx::backends {

using image::printf_ring;

printf_ring* printf_buffer::ring::allocate_on(device& where) {
  void* const memory = where.allocate(memory_kind::device, sizeof(printf_ring), alignof(printf_ring));
  if (memory == nullptr)
    fail(sycl::errc::memory_allocation, "{} has no room for the {} bytes that printf and assert in kernels need",
         where.description().name, sizeof(printf_ring));
  return static_cast<printf_ring*>(memory);
}

printf_buffer::~printf_buffer() {
  while (!m_pending.empty() && m_ring->is_reachable()) {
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
  while (!m_pending.empty() && m_pending.front().counters->has_arrived()) print_oldest();
  return m_seen.written + printf_ring::capacity;
}

void printf_buffer::note_launch(native_handle queue, const std::string& kernel) {
  const std::scoped_lock lock(m_mutex);
  m_pending.push_back({kernel, m_ring->copy_counters(queue)});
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
  const pending_launch& oldest = m_pending.front();
  const image::printf_counters now = oldest.counters->wait();
  const record_texts texts = read_records(fetch(m_seen.written, now.written - m_seen.written));
  if (!texts.output.empty()) {
    std::fwrite(texts.output.data(), 1, texts.output.size(), stdout);
    std::fflush(stdout);
  }
  if (now.lost != m_seen.lost)
    std::fprintf(
        stderr,
        "falx: %u messages of kernel %s are lost: the kernels of a stream may print %zu MiB between two waits\n",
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
    m_ring->read(&words[done], &m_ring->address()->words[start], run * 8);
    done += run;
  }
  return words;
}

} // namespace falx::backends
