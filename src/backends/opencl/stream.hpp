#pragma once

#include "backends/backend.hpp"
#include "backends/opencl/driver.hpp"

#include <mutex>

namespace falx::backends::opencl {

class device;
class memory;
class printf_buffer;

class stream final : public backends::stream {
public:
  /// Only a queue of the user's can be other than `in_order`.
  stream(device& where, cl_context context, owned_queue queue, bool in_order = true);

  void run(const launch& command) override;
  void copy(const transfer& command) override;
  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) override;
  void prefetch(const void* pointer, std::uint64_t bytes) override;
  std::unique_ptr<backends::marker> mark(bool timed) override;
  std::unique_ptr<backends::marker> mark_start() override;
  bool follow(backends::marker& earlier) override;
  void finish() override;
  native_handle native() override { return reinterpret_cast<native_handle>(m_queue.get()); }

private:
  /// The queue, ready for a command that must follow all before it.
  cl_command_queue ordered();
  void start();
  std::shared_ptr<printf_buffer> output(bool create);

  device& m_device;
  memory& m_memory;
  cl_context m_context;
  owned_queue m_queue;
  bool m_in_order;
  std::shared_ptr<owned_event> m_start; ///< From `mark_start`, for the event of the launch that follows it.
  std::mutex m_mutex;
  std::shared_ptr<printf_buffer> m_output; ///< Null until a kernel that prints or asserts is launched.
};

} // namespace falx::backends::opencl
