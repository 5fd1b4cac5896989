#pragma once

#include "backends/backend.hpp"
#include "runtime/commands/command.hpp"
#include "runtime/streams/task.hpp"

namespace falx::detail {

/// Takes the place of the CPU's stream while one command is issued under the checker.
///
/// The command runs at once, on the calling thread, so that every run of the program is the same. Only a kernel that
/// seems to wait for something outside it goes on in the real stream, and later commands then queue up behind it.
class checked_stream {
public:
  /// `what` must outlive this object. The caller has the stream's turn.
  checked_stream(backends::stream& driver, task_ptr execution, const command& what);
  checked_stream(const checked_stream&) = delete;
  ~checked_stream();

  void run(const backends::launch& shape);
  void copy(const backends::transfer& box);
  void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count);

private:
  /// A step returns false if it must be called again.
  using step = std::function<bool()>;

  void take(step next);
  void defer(step next);

  backends::stream& m_driver;
  task_ptr m_execution;
  const void* m_task;
  const command& m_what;
};

} // namespace falx::detail
