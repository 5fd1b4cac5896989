#include "backends/opencl/printf_ring.hpp"

#include "backends/opencl/device.hpp"

#include <sycl/exception.hpp>

#include <cstdio>

namespace falx::backends::opencl {
namespace {

struct counters_copy final : printf_buffer::snapshot {
  bool has_arrived() override { return has_finished(taken.get()); }
  image::printf_counters wait() override {
    wait_for(taken.get());
    return counters;
  }

  image::printf_counters counters{};
  owned_event taken;
};

struct ring_releaser {
  void operator()(image::printf_ring* memory) const noexcept {
    try {
      owner->release(memory_kind::device, memory, sizeof *memory);
    } catch (const sycl::exception& error) {
      std::fprintf(stderr, "falx: %s\n", error.what());
    }
  }

  device* owner;
};

class opencl_ring final : public printf_buffer::ring {
public:
  explicit opencl_ring(device& where)
      : m_device(where), m_reader(make_queue(where.context(), where.id())), m_memory(allocate_on(where), {&where}) {
    static constexpr image::printf_counters zeros{};
    copy_now(m_memory.get(), &zeros, sizeof zeros);
  }

  image::printf_ring* address() const override { return m_memory.get(); }
  bool is_reachable() const override { return !forked(); }
  void read(void* to, const void* from, std::size_t bytes) override { copy_now(to, from, bytes); }

  std::unique_ptr<printf_buffer::snapshot> copy_counters(native_handle queue) override {
    auto copy = std::make_unique<counters_copy>();
    cl_event event = nullptr;
    m_device.platform().memory().copy(reinterpret_cast<cl_command_queue>(queue), &copy->counters, m_memory.get(),
                                      sizeof copy->counters, &event);
    copy->taken.reset(event);
    return copy;
  }

private:
  void copy_now(void* to, const void* from, std::size_t bytes) {
    m_device.platform().memory().copy(m_reader.get(), to, from, bytes, nullptr);
    FALX_OPENCL(clFinish, m_reader.get());
  }

  device& m_device;
  owned_queue m_reader;
  std::unique_ptr<image::printf_ring, ring_releaser> m_memory;
};

} // namespace

std::unique_ptr<printf_buffer::ring> make_printf_ring(device& where) { return std::make_unique<opencl_ring>(where); }

} // namespace falx::backends::opencl
