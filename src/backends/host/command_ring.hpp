#pragma once

#include "backends/host/architecture.hpp"
#include "backends/host/command.hpp"

#include <array>
#include <cstring>
#include <span>
#include <utility>

namespace falx::backends::host {

/// Stores a channel's commands, numbered from 0, with their payloads. One thread at a time adds to it.
/// It fills one half while the other drains, so a thread that has run out of room waits once for many commands.
class command_ring {
public:
  /// Stores the command, without publishing it. `make_room(count)` must return once `count` commands are complete.
  template <typename Command, typename Wait>
  void store(std::uint64_t number, Command made, std::span<const std::byte> payload, std::size_t alignment,
             Wait make_room) {
    const std::size_t room = payload.size() + alignment - 1;
    if (room > largest_payload) made.oversized_payload = std::make_unique_for_overwrite<std::byte[]>(room);
    const std::size_t bytes = sizeof(Command) + (made.oversized_payload ? 0 : room);
    std::byte* const record = reserve(number, bytes, make_room);

    void* copy = made.oversized_payload ? made.oversized_payload.get() : record + sizeof(Command);
    std::size_t space = room;
    std::align(alignment, payload.size(), copy, space);
    if (!payload.empty()) std::memcpy(copy, payload.data(), payload.size());
    made.payload = static_cast<const std::byte*>(copy);
    memory_->commands[number % capacity] = new (record) Command(std::move(made));
  }

  /// Whoever completes a command destroys it.
  command& operator[](std::uint64_t number) const { return *memory_->commands[number % capacity]; }

private:
  static constexpr std::size_t half_bytes = 256 << 10;
  static constexpr std::size_t largest_payload = 8 << 10;
  static constexpr std::size_t record_granule = 2 * cache_line;
  static constexpr std::size_t capacity = 2 * half_bytes / record_granule;

  /// Left uninitialised, so that a stream that is used little touches little.
  struct memory {
    alignas(cache_line) std::array<std::array<std::byte, half_bytes>, 2> halves;
    std::array<command*, capacity> commands;
  };

  template <typename Wait> std::byte* reserve(std::uint64_t number, std::size_t bytes, Wait make_room) {
    bytes = (bytes + record_granule - 1) / record_granule * record_granule;
    if (used_ + bytes > half_bytes) {
      make_room(first_in_half_);
      half_ ^= 1;
      used_ = 0;
      first_in_half_ = number;
    }
    return &memory_->halves[half_][std::exchange(used_, used_ + bytes)];
  }

  const std::unique_ptr<memory> memory_ = std::make_unique_for_overwrite<memory>();
  alignas(cache_line) std::size_t half_ = 0;
  std::size_t used_ = 0;
  std::uint64_t first_in_half_ = 0;
};

} // namespace falx::backends::host
