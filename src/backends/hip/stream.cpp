// Only copies and fills that involve plain host memory make HIP block, so only they start a backlog.

#include "backends/hip/stream.hpp"

#include "backends/common/deferring_stream.hpp"
#include "backends/hip/copies.hpp"
#include "backends/hip/kernel.hpp"
#include "backends/hip/printf_ring.hpp"
#include "support/driver_scope.hpp"

namespace falx::backends::hip {
namespace {

/// A marker in a stream whose kernels have printed.
class printing_marker final : public event_marker<calls> {
public:
  using launch_count = std::shared_ptr<std::uint64_t>;

  /// `launches` is written before the point's event is recorded.
  printing_marker(const event_marker& point, std::shared_ptr<printf_buffer> output, launch_count launches)
      : event_marker(point), m_output(std::move(output)), m_launches(std::move(launches)) {}

  void wait() override {
    event_marker::wait();
    m_output->settle(*m_launches);
  }

private:
  std::shared_ptr<printf_buffer> m_output;
  launch_count m_launches;
};

class hip_stream final : public deferring_stream<calls> {
public:
  hip_stream(gpu& where, hipStream_t stream, shared_stream owned)
      : deferring_stream(where.context, where.clock, stream, std::move(owned)), m_gpu(where) {}
  ~hip_stream() override { close(); }

  void run(const launch& command) override {
    const context_scope scope(m_context);
    const auto& code = static_cast<kernel&>(*command.kernel);
    if (code.prints() && m_output == nullptr) make_output();
    if (m_backlog->empty()) return run_now(command);
    const auto* arguments = static_cast<const std::byte*>(command.arguments);
    defer([this, later = command, kept = std::vector(arguments, arguments + code.argument_bytes())]() mutable {
      if (!kept.empty()) later.arguments = kept.data();
      run_now(later);
    });
  }

  void copy(const transfer& command) override {
    const context_scope scope(m_context);
    const transfer box = flattened(command);
    if (!m_backlog->empty() || !try_copy(box, !defers())) defer([this, box] { try_copy(box, true); });
  }

  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) override {
    const context_scope scope(m_context);
    if (pattern.empty() || count == 0) return;
    if (m_backlog->empty() && try_fill({destination, pattern, count, is_capturing()}, !defers())) return;
    defer([this, destination, count, kept = std::vector(pattern.begin(), pattern.end())] {
      try_fill({destination, kept, count, false}, true);
    });
  }

  void prefetch(const void* memory, std::uint64_t bytes) override {
    in_order([this, memory, bytes] { prefetch_to(m_context, memory, bytes, m_stream); });
  }

  void advise(const void* memory, std::uint64_t bytes, int advice) override {
    in_order([this, memory, bytes, advice] { advise_for(m_context, memory, bytes, advice); });
  }

  std::unique_ptr<marker> mark(bool timed) override {
    if (m_output == nullptr) return deferring_stream::mark(timed);
    const auto launches = std::make_shared<std::uint64_t>();
    in_order([this, launches] { *launches = m_output->launches(); });
    const std::unique_ptr<marker> point = deferring_stream::mark(timed);
    return std::make_unique<printing_marker>(static_cast<event_marker<calls>&>(*point), m_output, launches);
  }

  void finish() override {
    printf_buffer* const output = m_published_output;
    if (output == nullptr) return deferring_stream::finish();
    calls::refuse_after_fork();
    m_backlog->issue_until(m_backlog->end());
    const std::uint64_t launches = output->launches();
    deferring_stream::finish();
    output->settle(launches);
  }

private:
  void make_output() {
    m_output = std::make_shared<printf_buffer>(make_printf_ring(m_gpu.owner, m_context, m_stream));
    m_published_output = m_output.get();
    if (m_backlog->empty()) restart_clock();
  }

  void run_now(const launch& command) {
    const auto& code = static_cast<kernel&>(*command.kernel);
    m_start = nullptr;
    if (!code.prints()) [[likely]]
      return code.run(command, {}, m_stream);
    code.run(command, {m_output->address(), m_output->make_room()}, m_stream);
    // What a replay of the user's graph prints comes out with the stream's next kernel that may print.
    if (!is_capturing()) m_output->note_launch(reinterpret_cast<native_handle>(m_stream), code.name());
  }

  // Each of these returns false, with nothing given to the stream, where it would have to wait for running work.

  bool try_start(bool waits_for_stream, bool may_wait) {
    if (waits_for_stream) {
      if (!try_drain(may_wait)) return false;
      restart_clock();
    }
    m_start = nullptr;
    return true;
  }

  bool try_copy(const transfer& box, bool may_wait) {
    if (!try_start(!is_capturing() && waits_for_stream(box), may_wait)) return false;
    copy_box(box, m_stream);
    return true;
  }

  bool try_fill(const fill_plan& plan, bool may_wait) {
    if (!try_start(plan.waits_for_stream(), may_wait)) return false;
    plan.run(m_stream);
    return true;
  }

  gpu& m_gpu;
  std::shared_ptr<printf_buffer> m_output;                  ///< Null until a kernel that prints or asserts is launched.
  std::atomic<printf_buffer*> m_published_output = nullptr; ///< The same, for `finish`, which any thread may call.
};

std::unique_ptr<stream> wrap(gpu& where, calls::owned_stream made) {
  hipStream_t stream = made.get();
  return std::make_unique<hip_stream>(where, stream, std::move(made));
}

} // namespace

std::unique_ptr<stream> make_stream(gpu& where) {
  const context_scope scope(where.context);
  return wrap(where, calls::make_stream());
}

std::unique_ptr<stream> make_high_priority_stream(gpu& where) {
  const context_scope scope(where.context);
  const support::driver_scope starting;
  int least = 0;
  int greatest = 0;
  FALX_HIP(hipDeviceGetStreamPriorityRange, &least, &greatest);
  hipStream_t stream = nullptr;
  FALX_HIP(hipStreamCreateWithPriority, &stream, hipStreamNonBlocking, greatest);
  return wrap(where, calls::owned_stream(stream));
}

std::unique_ptr<stream> adopt_stream(gpu& where, hipStream_t adopted) {
  return std::make_unique<hip_stream>(where, adopted, nullptr);
}

} // namespace falx::backends::hip
