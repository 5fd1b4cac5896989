#pragma once

// Writes every command's times to the file that FALX_TRACE names, in the Chrome trace format.

#include "runtime/commands/command.hpp"
#include "runtime/streams/stream.hpp"

namespace falx::detail::trace {

/// Opens the file, the first time. Throws if it cannot be written.
void start();
bool enabled() noexcept;

void add(const stream& where, const command& what, marker_ptr start, marker_ptr end) noexcept;
void add_host_task(std::uint64_t start, std::uint64_t end) noexcept;

/// Writes the commands that have finished.
void flush() noexcept;
void close() noexcept;
/// Stops tracing in a child process, which leaves the file to its parent.
void abandon() noexcept;

} // namespace falx::detail::trace
