#pragma once

// A node of the task graph: what an event refers to.

#include "backends/backend.hpp"
#include "runtime/counted.hpp"
#include "runtime/scheduler/error_sink.hpp"

#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

namespace falx::detail {

class command;
class stream;
struct kept_work;

using command_ptr = counted<command>;
using command_list = std::pmr::vector<command_ptr>;
using command_span = std::span<const command_ptr>;
using marker_ptr = std::shared_ptr<backends::marker>;

struct kept_work_deleter {
  void operator()(kept_work* work) const;
};

class command : public recycled<command> {
public:
  enum class stage : std::uint8_t {
    held,    ///< Waiting for its turn, or a host accessor that the user still has.
    running, ///< On a host thread.
    issued,  ///< In a stream, which tells whether it has finished.
    done,    ///< Finished without a stream.
  };

  static command_ptr make(std::shared_ptr<error_sink> errors);
  void clear() noexcept;

  stage progress() const noexcept { return m_stage.load(std::memory_order_acquire); }
  /// Whether nothing but running work stands between it and its end.
  bool under_way() const noexcept { return progress() >= stage::issued; }
  /// As far as is known without asking a driver.
  bool finished() const noexcept;
  bool failed() const noexcept { return m_failed.load(std::memory_order_acquire); }
  /// Asks the driver, and never waits.
  bool poll() noexcept;
  /// A failure goes to `errors`, and is returned.
  std::exception_ptr wait() noexcept;
  /// Whether it is in a stream, or else done, with what a host task captured destroyed.
  bool is_accounted_for() const noexcept;
  void wait_until_accounted_for() noexcept;
  void wait_until_under_way() noexcept;

  /// Arranges for `later` to be returned by `advance`. False, with nothing done, if this is under way already.
  bool hold_back(const command_ptr& later);
  /// Returns the commands that it held back, if it is now under way. `shared` is whether another thread can know of it.
  std::vector<command_ptr> advance(stage next, bool shared = true);
  /// Brackets the destruction of a host task's function, on the thread that destroys it.
  void set_closing(bool closing);
  void fail(const std::exception_ptr& error, error_sink::origin from);

  // Events. The wait list goes with the last of them, so that a chain of commands does not keep its whole past.
  void add_handle() noexcept { m_handles.fetch_add(1, std::memory_order_relaxed); }
  void remove_handle() noexcept;
  bool has_handles() const noexcept { return m_handles.load(std::memory_order_relaxed) != 0; }
  /// Before any event refers to it.
  void set_wait_list(command_span earlier);
  std::vector<command_ptr> wait_list() const;

  std::shared_ptr<error_sink> errors;
  /// The scheduler's, while it is held.
  std::unique_ptr<kept_work, kept_work_deleter> kept;

  /// Made by `join`: it only stands for other commands.
  bool is_join = false;

  // Fixed once it is issued. The stream's mutex guards `end`.
  stream* where = nullptr;
  std::uint64_t position = 0;
  marker_ptr start;
  marker_ptr end;

  // Nanoseconds, for a profiled command. Markers give the last two for one that ran in a stream.
  bool profiled = false;
  std::uint64_t submit_time = 0;
  std::uint64_t start_time = 0;
  std::uint64_t end_time = 0;
  /// The command whose times it reports, if it only tidies up after that one.
  command_ptr timed_as;

private:
  template <typename Condition> void await(Condition condition);

  std::atomic<stage> m_stage = stage::held;
  std::atomic<std::uint32_t> m_handles = 0;
  std::atomic<bool> m_closing = false;
  std::atomic<bool> m_failed = false;
  bool m_has_wait_list = false;

  // The graph's mutex guards these.
  bool m_awaited = false;
  std::vector<command_ptr> m_held_back;
  std::vector<command_ptr> m_wait_list;
  std::exception_ptr m_failure;
};

/// `std::chrono::steady_clock`, in nanoseconds.
std::uint64_t now() noexcept;

/// Held only briefly, and never while calling out.
std::mutex& graph_mutex();
/// For a child process, which has none of its parent's other threads.
void forget_waiting_threads();

} // namespace falx::detail
