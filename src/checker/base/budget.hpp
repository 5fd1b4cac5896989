#pragma once

// The limit on the checker's own memory, and the ways in which the checker stops a program.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace falx::checking {

/// The status of a program that had a report, or that the checker stopped. It is ThreadSanitizer's.
inline constexpr int failure_status = 66;

/// Prints the message, and ends the process at once with `failure_status`.
[[noreturn]] void stop(std::string_view message) noexcept;

/// Reads a size such as "512M", "1.5 GiB" or "4096". Returns nothing if the text is no size.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// Reads FALX_SANITIZE_MEMORY, and stops the program if that is no size.
void read_memory_limit();
/// Sets the limit to half of the machine's memory, unless the user gave one.
void set_default_memory_limit(std::uint64_t machine_bytes);

/// Counts memory that the checker has begun to use. Past the limit, it stops the program.
void charge(std::size_t bytes) noexcept;
void refund(std::size_t bytes) noexcept;

/// Reserves zeroed address space, which takes memory only where it is used. Returns null if the system refuses.
void* try_to_reserve(std::size_t bytes) noexcept;
/// The same, but it stops the program if the system refuses.
void* reserve(std::size_t bytes) noexcept;

} // namespace falx::checking
