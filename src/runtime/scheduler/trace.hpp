#pragma once

// FALX_TRACE=file: a timeline of every command, in the Chrome trace format.

#include "runtime/scheduler/stream.hpp"

namespace falx::detail::trace {

/// Opens the file, the first time. Throws if it cannot be written.
void start();
bool enabled() noexcept;

void add(const stream& where, const work& what, marker_ptr start, marker_ptr end) noexcept;
void add_host_task(std::uint64_t start, std::uint64_t end) noexcept;

/// Writes all that has finished.
void flush() noexcept;
void close() noexcept;
/// For a child process, which leaves the file to its parent.
void abandon() noexcept;

} // namespace falx::detail::trace
