#pragma once

// A stream's printf buffer: a ring in device memory, to which kernels write records of what they print and of failed
// assertions, for the host to format. OpenCL's own printf takes only literal strings and its own formats, and gives a
// kernel no way to fail. HIP's own assert ends the process.

#include "backends/backend.hpp"
#include "image/printf_ring.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace falx::backends {

class printf_buffer {
public:
  /// A copy of the counters as a launch left them, which may still be on its way to the host.
  class snapshot {
  public:
    virtual ~snapshot() = default;
    virtual bool has_arrived() = 0;
    virtual image::printf_counters wait() = 0;
  };

  /// The ring's memory, with counters that start as 0. It outlives its snapshots.
  class ring {
  public:
    virtual ~ring() = default;
    virtual image::printf_ring* address() const = 0;
    /// False in the child of a fork.
    virtual bool is_reachable() const = 0;
    /// Copies from the ring through a queue of its own, so that it waits for no later command of the stream.
    virtual void read(void* to, const void* from, std::size_t bytes) = 0;
    virtual std::unique_ptr<snapshot> copy_counters(native_handle queue) = 0;

  protected:
    /// Throws `errc::memory_allocation` if the device has no room.
    static image::printf_ring* allocate_on(device& where);
  };

  explicit printf_buffer(std::unique_ptr<ring> memory) : m_ring(std::move(memory)) {}
  /// Waits for the launches that remain, and prints what they wrote.
  ~printf_buffer();

  std::uint64_t address() const { return reinterpret_cast<std::uint64_t>(m_ring->address()); }
  /// Prints what finished launches wrote, and returns how far the next may write.
  std::uint32_t make_room();
  /// Call right after each launch.
  void note_launch(native_handle queue, const std::string& kernel);
  std::uint64_t launches() const { return m_launches; }
  /// Prints what the first `count` launches wrote, waiting for them. Throws errc::kernel, once, if one failed.
  void settle(std::uint64_t count);

private:
  struct pending_launch {
    std::string kernel;
    std::unique_ptr<snapshot> counters;
  };
  struct failure {
    std::uint64_t launch;
    std::string text;
  };

  void print_oldest();
  std::vector<std::uint64_t> fetch(std::uint32_t first, std::uint32_t count);

  std::unique_ptr<ring> m_ring;
  std::atomic<std::uint64_t> m_launches = 0; ///< Read without the lock, which is held while output is copied back.
  std::mutex m_mutex;
  std::deque<pending_launch> m_pending;
  std::uint64_t m_printed = 0; ///< How many launches have had their output printed.
  image::printf_counters m_seen{};
  std::deque<failure> m_failures;
};

} // namespace falx::backends
