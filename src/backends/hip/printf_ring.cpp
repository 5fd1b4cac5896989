#include "backends/hip/printf_ring.hpp"

namespace falx::backends::hip {
namespace {

using image::printf_counters;

/// Places for snapshots of the counters. They are in pinned memory, because a copy to any other would block. The
/// buffer's lock guards them.
class pinned_counters {
public:
  printf_counters* take() {
    if (m_free.empty()) grow();
    printf_counters* const taken = m_free.back();
    m_free.pop_back();
    return taken;
  }
  void give_back(printf_counters* place) noexcept { m_free.push_back(place); }

private:
  static constexpr std::size_t page_count = 256;

  void grow() {
    m_free.reserve((m_pages.size() + 1) * page_count);
    const relaxed_capture_scope relaxed;
    void* page = nullptr;
    FALX_HIP(hipHostMalloc, &page, page_count * sizeof(printf_counters), hipHostMallocCoherent);
    m_pages.emplace_back(page);
    for (std::size_t i = 0; i < page_count; ++i) m_free.push_back(static_cast<printf_counters*>(page) + i);
  }

  std::vector<std::unique_ptr<void, destroy_with<&api::hipHostFree>>> m_pages;
  std::vector<printf_counters*> m_free;
};

struct counters_copy final : printf_buffer::snapshot {
  counters_copy(const context& gpu, pinned_counters& places) : where(gpu), owner(places) {}
  ~counters_copy() override { owner.give_back(counters); }

  bool has_arrived() override {
    const relaxed_capture_scope relaxed;
    return calls::has_finished(taken.get());
  }
  printf_counters wait() override {
    const context_scope scope(where);
    const relaxed_capture_scope relaxed;
    calls::wait(taken.get());
    return *counters;
  }

  const context& where;
  pinned_counters& owner;
  calls::owned_event taken = calls::make_event(false);
  printf_counters* counters = owner.take();
};

class hip_ring final : public printf_buffer::ring {
public:
  hip_ring(device& owner, const context& where, hipStream_t stream) : m_context(where), m_memory(allocate_on(owner)) {
    // A captured command would clear the counters again at each replay.
    hipStream_t clearing = calls::is_capturing(stream) ? m_reader.get() : stream;
    FALX_HIP(hipMemsetD8Async, m_memory.get(), 0, sizeof(printf_counters), clearing);
    if (clearing != stream) finish_reader();
  }

  image::printf_ring* address() const override { return m_memory.get(); }
  bool is_reachable() const override { return !forked(); }

  void read(void* to, const void* from, std::size_t bytes) override {
    const context_scope scope(m_context);
    calls::copy(to, from, bytes, m_reader.get());
    finish_reader();
  }

  std::unique_ptr<printf_buffer::snapshot> copy_counters(native_handle queue) override {
    const auto stream = reinterpret_cast<hipStream_t>(queue);
    auto copy = std::make_unique<counters_copy>(m_context, m_places);
    calls::copy(copy->counters, m_memory.get(), sizeof(printf_counters), stream);
    calls::record(copy->taken.get(), stream);
    return copy;
  }

private:
  void finish_reader() {
    const relaxed_capture_scope relaxed;
    calls::wait(m_reader.get());
  }

  const context& m_context;
  std::unique_ptr<image::printf_ring, destroy_with<&api::hipFree>> m_memory;
  calls::owned_stream m_reader = calls::make_stream();
  pinned_counters m_places;
};

} // namespace

std::unique_ptr<printf_buffer::ring> make_printf_ring(device& owner, const context& where, hipStream_t stream) {
  return std::make_unique<hip_ring>(owner, where, stream);
}

} // namespace falx::backends::hip
