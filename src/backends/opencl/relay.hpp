#pragma once

// Copies that involve the memory of another of Intel's cards. That driver aborts the process if a queue is given device
// or shared memory of any card but its own. So each card's side of a copy runs in a queue of that card, and the bytes
// pass from one card to another through host memory.

#include "backends/opencl/context.hpp"

#include <map>

namespace falx::backends::opencl {

/// It belongs to one stream, and only the thread that gives that stream commands may use it.
class relay {
public:
  /// `queue` is the stream's, on `device`, and outlives this object.
  relay(platform_context& platform, cl_device_id device, cl_command_queue queue);
  relay(const relay&) = delete;
  relay& operator=(const relay&) = delete;
  /// Waits for the copies that use its host memory.
  ~relay();

  /// Adds a copy to the stream, as if it ran in the stream's queue. It does not wait.
  void copy(void* destination, const void* source, std::size_t bytes);

private:
  /// Returns a queue that may use the memory, or null if any may.
  cl_command_queue queue_for(const void* pointer);
  /// Makes the commands that `next` is given from now on wait for those given so far.
  void pass_to(cl_command_queue next);
  void copy_in(cl_command_queue queue, void* destination, const void* source, std::size_t bytes);
  void* staging();

  platform_context& m_platform;
  cl_device_id m_card;
  cl_command_queue m_own;
  cl_command_queue m_current = m_own; ///< The queue that has the latest command.
  std::map<cl_device_id, owned_queue> m_others;
  void* m_staging = nullptr;
};

} // namespace falx::backends::opencl
