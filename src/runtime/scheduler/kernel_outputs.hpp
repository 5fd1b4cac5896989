#pragma once

// Device memory that one kernel fills and the host then reads: the logs of its streams.
//
// A log takes megabytes, so a launch gets its memory only as it goes to a stream, and only a few launches on a device
// have theirs at once. Until then the kernel's arguments hold a placeholder for each address.

#include "runtime/memory/pool.hpp"
#include "runtime/scheduler/command.hpp"

#include <sycl/detail/command_group.hpp>

#include <optional>

namespace falx::detail {

/// The consumers of the launches that have, or are next to have, a device's output memory. The graph's mutex guards it.
struct output_turns {
  std::array<command_ptr, 8> consumers;
  std::size_t next = 0;
};

/// One thread at a time uses it: the one that records the command group, then the scheduler's, then the consumer's.
class kernel_outputs {
public:
  kernel_outputs(device_state& device, std::shared_ptr<error_sink> errors)
      : consumer(command::make(std::move(errors))), m_device(device) {}

  /// Returns the placeholder, which is no valid address and differs from every other.
  void* add(std::size_t bytes, std::size_t zeroed, command_group::output_consumer consume);

  /// Returns an unfinished command that the launch must wait for, or null. Call it only once the launch's dependencies
  /// are under way: then no launch ever waits for one that the user holds up.
  command_ptr take_turn();
  /// Allocates each output whose placeholder is in the arguments, and writes its address there.
  void bind(std::span<std::byte> arguments);
  void clear_in(backends::stream& driver) const;
  /// Once the kernel has ended: hands over what it wrote, unless it failed, and frees the memory.
  void consume(bool succeeded);

  /// The command that calls `consume`. Its end lets another launch have its turn, so it must be scheduled or completed.
  const command_ptr consumer;

private:
  struct output {
    std::uintptr_t placeholder;
    std::size_t bytes;
    std::size_t zeroed;
    command_group::output_consumer consume;
    std::optional<pooled_memory> memory;
  };

  void consume_copy(const output& source);

  device_state& m_device;
  std::vector<output> m_outputs;
  bool m_has_turn = false;
  command_ptr m_earlier;
};

} // namespace falx::detail
