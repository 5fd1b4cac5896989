#pragma once

// What libfalx tells the checker of -fsanitize=sycl, which is a library of its own (src/checker/).
//
// The scheduler forgets a dependency once it has finished, and runs a CPU's commands in order whether or not the
// program asked for that. So the checker is told what the program asked for, and keeps that order itself. Tasks, queues
// and buffers are known to it only by their addresses. Any thread may call any member.

#include "backends/backend.hpp"

#include <sycl/detail/export.hpp>

#include <string_view>

namespace falx::image {
struct checked_kernel;
} // namespace falx::image

namespace falx::detail {

class checker {
public:
  using id = const void*;

  enum class action : std::uint8_t { none, kernel, copy, fill, host_task };

  struct submitted_command {
    id task;
    id queue;
    std::span<const id> after;
    action what;
    bool follows_all;
    bool precedes_all; ///< It is true of every command of an in-order queue.
  };

  /// A launch that has yet to run, or that has been paused.
  class launch {
  public:
    virtual ~launch() = default;
    /// Returns true once the kernel has finished, or false if it seems to wait for the host or for another kernel.
    virtual bool run() = 0;
  };

  // Memory. The checker allocates in place of the pool, so that it can leave gaps, and never reuses an address.
  virtual void* allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) = 0;
  virtual void release(void* address) = 0;
  /// Says that the runtime has allocated this for its own purpose.
  virtual void describe(void* address, std::string_view purpose) = 0;
  /// Says that commands use this as scratch memory, and that their stream keeps them apart.
  virtual void mark_scratch(void* address) = 0;
  /// The program calls `sycl::free`. `release` follows.
  virtual void check_free(void* address) = 0;
  /// `async_malloc` gives out memory that may have had earlier users. It is a whole allocation, or a part of one.
  virtual void lend(void* address, std::size_t bytes, bool is_whole) = 0;
  /// That task is an `async_free`.
  virtual void take_back(id task, void* address) = 0;

  // Buffers.
  virtual void add_buffer(id buffer) = 0;
  /// `is_blank` says that the memory is the runtime's own, and has no contents yet.
  virtual void place_buffer(id buffer, void* memory, std::size_t bytes, bool is_blank) = 0;
  /// Orders a task after the buffer's earlier users. The calls must be in the order in which the tasks get the buffer.
  virtual void use_buffer(id task, id buffer, std::size_t begin, std::size_t end, bool writes) = 0;
  /// The calling thread has waited for all the buffer's users.
  virtual void waited_for_buffer(id buffer) = 0;
  virtual void remove_buffer(id buffer) = 0;
  // The three steps of a host accessor: it is asked for, granted and destroyed.
  virtual void request_access(id task) = 0;
  virtual void grant_access(id task) = 0;
  virtual void end_access(id task) = 0;

  // Queues and events.
  virtual void add_queue(id queue) = 0;
  /// Returns whether `await_host_task` must follow, once the command is scheduled and the queue is unlocked.
  virtual bool submit(const submitted_command& command) = 0;
  /// Gives a host task or an unchecked kernel a moment to finish, so that each run finds the same faults in order.
  virtual void await_host_task() = 0;
  /// While this is on, the calling thread submits the nodes of a graph, which only their edges order.
  virtual void set_replaying(bool replaying) = 0;
  /// The calling thread knows that the task has finished.
  virtual void waited_for(id task) = 0;
  /// Returns a token for the commands that the queue has been given so far.
  virtual std::shared_ptr<void> commands_of(id queue) = 0;
  virtual void waited_for_commands(const std::shared_ptr<void>& token) = 0;
  // The runtime locks and unlocks a mutex of the program's, on behalf of the host task that calls these.
  virtual void locked(id mutex) = 0;
  virtual void unlocking(id mutex) = 0;

  // Execution. A task that was not submitted to a queue is the runtime's own, and is not checked.
  virtual void begin(id task) = 0;
  virtual void finish(id task) = 0;
  /// Ends what `begin` started for a host task: the calling thread no longer acts for it.
  virtual void leave(id task) = 0;
  virtual std::unique_ptr<launch> prepare(id task, const image::kernel& description, const image::checked_kernel& code,
                                          const backends::launch& shape) = 0;
  /// A kernel runs that was built without the flag.
  virtual void note_unchecked_kernel() = 0;
  // These two return false if the memory is not valid, so that the command must be skipped.
  virtual bool check_copy(id task, const backends::transfer& box) = 0;
  virtual bool check_fill(id task, void* destination, std::size_t bytes) = 0;

  /// Gives the memory that the process may use, before anything is allocated.
  virtual void set_machine_memory(std::uint64_t bytes) = 0;

protected:
  ~checker() = default;
};

/// Null unless the program has the checker. It is set before any device is listed, and never changes after that.
inline constinit checker* active_checker = nullptr;

/// Returns false, having done nothing, if the program has used SYCL already.
FALX_EXPORT bool install_checker(checker& installed) noexcept;

} // namespace falx::detail
