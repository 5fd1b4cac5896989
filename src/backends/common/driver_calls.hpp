#pragma once

// CUDA and HIP have the same streams, events and copies under different names. The templates of this folder take those
// as a `Calls`, which is a class of types and static functions.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace falx::backends {

/// Each function throws if the driver fails, and needs a `scope` unless it concerns forks.
template <typename Calls>
concept driver_calls =
    requires(typename Calls::context& where, typename Calls::stream stream, typename Calls::event event, void* memory,
             std::span<const std::byte> word, std::uint64_t count) {
      // Makes the GPU the thread's current one while it lives.
      typename Calls::scope(where);
      // Lets the thread wait while another thread captures a stream.
      typename Calls::relaxed_scope();
      // Whether the driver may read an event's stream when it is asked about the event.
      { Calls::events_need_their_stream } -> std::convertible_to<bool>;
      { Calls::forked() } -> std::same_as<bool>;
      Calls::refuse_after_fork();
      { Calls::make_stream() } -> std::same_as<typename Calls::owned_stream>;
      { Calls::make_event(true) } -> std::same_as<typename Calls::owned_event>;
      { Calls::has_finished(stream) } -> std::same_as<bool>;
      { Calls::has_finished(event) } -> std::same_as<bool>;
      { Calls::is_capturing(stream) } -> std::same_as<bool>;
      Calls::wait(stream);
      Calls::wait(event);
      Calls::record(event, stream);
      Calls::follow(stream, event);
      { Calls::milliseconds_between(event, event) } -> std::same_as<float>;
      Calls::copy(memory, memory, count, stream);
      // The word has 1, 2 or 4 bytes, and the memory is aligned to that.
      Calls::set_words(memory, word, count, stream);
    };

/// Throws, with advice, for the child of a fork. `driver` is a name such as "CUDA driver".
[[noreturn]] void fail_after_fork(std::string_view driver);

} // namespace falx::backends
