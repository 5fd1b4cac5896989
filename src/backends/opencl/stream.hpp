#pragma once

#include "backends/backend.hpp"
#include "backends/common/printf_buffer.hpp"
#include "backends/opencl/relay.hpp"

#include <mutex>

namespace falx::backends::opencl {

class device;

class stream final : public backends::stream {
public:
  /// `in_order` is false only for an out-of-order queue that the user made.
  stream(device& where, cl_context context, owned_queue queue, bool in_order = true);

  void run(const launch& command) override;
  void copy(const transfer& command) override;
  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) override;
  void prefetch(const void* pointer, std::uint64_t bytes) override;
  void run_native(const std::function<void(native_handle)>& enqueue) override;
  std::unique_ptr<backends::marker> mark(bool timed) override;
  std::unique_ptr<backends::marker> mark_start() override;
  bool follow(backends::marker& earlier) override;
  void finish() override;
  native_handle native() override { return reinterpret_cast<native_handle>(m_queue.get()); }

private:
  /// Returns the queue, with a barrier added if it is out of order, so that the next command follows all before it.
  cl_command_queue ordered();
  void start();
  std::shared_ptr<printf_buffer> output(bool create);

  device& m_device;
  memory& m_memory;
  cl_context m_context;
  owned_queue m_queue;
  bool m_in_order;
  std::optional<relay> m_relay;         ///< Only where the platform has separate cards.
  std::shared_ptr<owned_event> m_start; ///< From `mark_start`, for the event of the launch that follows it.
  std::mutex m_mutex;
  std::shared_ptr<printf_buffer> m_output; ///< Null until a kernel that prints or asserts is launched.
};

} // namespace falx::backends::opencl
