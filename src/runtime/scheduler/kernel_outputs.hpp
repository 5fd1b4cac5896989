#pragma once

// The outputs of one execution of a kernel: device memory that it fills and the host then reads, such as the logs of
// its `sycl::stream` objects.
//
// A log takes megabytes, so a launch gets its memory only as it is issued, and only a few launches on a device have
// theirs at a time.

#include "runtime/dispatch/output_memory.hpp"
#include "runtime/streams/task.hpp"

namespace falx::detail {

struct device_state;

/// The consumers of the launches that have a device's output memory, or are next to have it. The task lock for its
/// address guards it.
struct output_turns {
  std::array<task_ptr, 8> consumers;
  std::size_t next = 0;
};

/// One thread at a time uses it: the one that moves the launch on, and then the one that runs the consumer.
class kernel_outputs {
public:
  kernel_outputs(device_state& device, std::shared_ptr<error_sink> errors)
      : consumer(task::make(std::move(errors))), m_device(device) {}

  /// Joins the line for the device's output memory, the first time. Returns the unfinished task that is ahead in that
  /// line, or null once it is this launch's turn.
  task_ptr take_turn();
  std::span<const output_memory> allocate(const command& launch);
  /// Passes what the kernel wrote to each output's function, unless the kernel failed, and frees the memory. Call it
  /// once the kernel has ended.
  void consume(bool succeeded);

  /// The task that calls `consume`. Its end gives another launch its turn, so it must be scheduled or completed.
  const task_ptr consumer;

private:
  void consume_copy(const output_memory& source);

  device_state& m_device;
  std::vector<output_memory> m_outputs;
  bool m_is_in_line = false;
  task_ptr m_earlier;
};

} // namespace falx::detail
