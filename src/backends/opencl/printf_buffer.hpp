#pragma once

// A stream's printf buffer: a ring in device memory, to which kernels write records of what they print and of failed
// assertions, for the host to format. OpenCL's own printf takes only literal strings and its own formats, and gives a
// kernel no way to fail.

#include "backends/opencl/driver.hpp"
#include "image/printf_ring.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace falx::backends::opencl {

class device;

class printf_buffer {
public:
  explicit printf_buffer(device& where);
  /// Waits for the launches that remain, and prints what they wrote.
  ~printf_buffer();

  std::uint64_t address() const { return reinterpret_cast<std::uint64_t>(m_ring.get()); }
  /// Prints what finished launches wrote, and returns how far the next may write.
  std::uint32_t make_room();
  /// Call right after each launch.
  void note_launch(cl_command_queue queue, const std::string& kernel);
  std::uint64_t launches() const { return m_launches; }
  /// Prints what the first `count` launches wrote, waiting for them. Throws errc::kernel, once, if one failed.
  void settle(std::uint64_t count);

private:
  /// The counters as a launch left them.
  struct snapshot {
    std::string kernel;
    image::printf_counters counters{};
    owned_event taken;
  };
  struct failure {
    std::uint64_t launch;
    std::string text;
  };
  struct ring_releaser {
    device* owner;
    void operator()(image::printf_ring* ring) const noexcept;
  };

  void print_oldest();
  std::vector<std::uint64_t> fetch(std::uint32_t first, std::uint32_t count);

  device& m_device;
  owned_queue m_reader; ///< A queue of its own, so that reading waits for no later command of the stream.
  std::unique_ptr<image::printf_ring, ring_releaser> m_ring;
  std::atomic<std::uint64_t> m_launches = 0; ///< Read without the lock, which is held while output is copied back.
  std::mutex m_mutex;
  std::deque<snapshot> m_pending;
  std::uint64_t m_printed = 0; ///< How many launches have had their output printed.
  image::printf_counters m_seen{};
  std::deque<failure> m_failures;
};

} // namespace falx::backends::opencl
