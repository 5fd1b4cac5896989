#pragma once

// A back end's stream, with a count of what it has been given and of what is known to have finished. A command is a
// position in that count, so the driver is asked for a marker only when someone needs one.

#include "runtime/memory/pool.hpp"
#include "runtime/scheduler/command.hpp"
#include "runtime/scheduler/work.hpp"

#include <deque>

namespace falx::detail {

struct device_state;

/// A place in a stream. Both members throw if the work before it failed.
struct stream_point {
  bool reached() const;
  void wait() const;

  stream* where = nullptr;
  std::uint64_t position = 0;
  /// Null if the place was known to be passed.
  marker_ptr marker;
};

/// Any thread may call any member. It is never destroyed, but passes from queue to queue.
class stream {
public:
  stream(device_state& device, unsigned number) : owner(device), index(number) {}

  /// Gives it a driver's stream: a new one, or the user's own.
  void open(backends::native_handle adopted);
  /// Waits for its work, and gives back all that it has from the driver.
  void close() noexcept;
  bool is_open() const noexcept { return m_open.load(std::memory_order_acquire); }

  /// Holds later work back until a command of another stream has finished. False where the driver cannot.
  bool follow(command& earlier);
  /// Sets the command's place. If this throws, part of the work may have been given.
  void issue(const command_ptr& target, const work& what);

  bool has_passed(std::uint64_t position) const noexcept {
    return m_finished.load(std::memory_order_acquire) >= position;
  }
  std::uint64_t end() const noexcept { return m_issued.load(std::memory_order_acquire); }
  bool idle() const noexcept { return has_passed(end()); }
  command_ptr last_command();
  /// For the stock, which drops it from the busy streams if this is true. Its next command lists it again. Never
  /// blocks.
  bool unlist_if_idle() noexcept;

  /// A point at the command, or as soon after it as can be had.
  stream_point point_after(command& target);
  stream_point point_at_end();
  /// The driver's marker for a command, which the command then keeps.
  backends::native_handle native_marker(command& target);

  // Each throws if the work failed, which then counts as finished.
  void wait_for(command& target);
  void finish();
  /// Reports a failure to the last command's queue.
  void finish_quietly() noexcept;

  /// Calls `then` on a host thread when the command has finished. One thread serves all of a stream's watchers.
  void watch(const command_ptr& target, std::function<void()> then);

  /// From now on the user may give it work, so `finish` always asks the driver.
  backends::native_handle expose();
  /// Its queue is gone, and with that the user's right to the driver's stream.
  void reclaim();

  device_state& owner;
  const unsigned index;

private:
  friend struct stream_point;

  /// Device memory that a stream's commands take turns with. It only grows.
  struct workspace {
    memory_block block;
    std::atomic<std::size_t> bytes = 0;
    bool has_zeroed_counters = false;
  };

  struct watcher {
    command_ptr target;
    std::function<void()> then;
  };

  void reserve(workspace& space, std::size_t bytes);
  void perform(const no_work&, std::span<std::byte>) {}
  void perform(const kernel_work& launch, std::span<std::byte> bytes);
  void perform(const copy_work& copy, std::span<std::byte>);
  void perform(const fill_work& fill, std::span<std::byte> pattern);
  void perform(const prefetch_work& hint, std::span<std::byte>);
  void perform(const advice_work& hint, std::span<std::byte>);
  void perform(const host_work&, std::span<std::byte>);
  void supply_workspaces(const kernel_work& launch, std::span<std::byte> bytes);
  void supply_constants(const prepared_kernel& kernel, std::span<std::byte> bytes);

  const marker_ptr& marker_from(std::uint64_t position);
  void note_passed(std::uint64_t position) noexcept;
  void serve_watchers();

  std::atomic<std::uint64_t> m_issued = 0;
  std::atomic<std::uint64_t> m_finished = 0;
  std::atomic<bool> m_open = false;
  std::atomic<bool> m_exposed = false;

  std::mutex m_mutex;
  std::shared_ptr<backends::stream> m_driver;
  bool m_listed = false;
  command_ptr m_last;
  marker_ptr m_marker;
  std::uint64_t m_marker_position = 0;
  const stream* m_followed = nullptr;
  std::uint64_t m_followed_position = 0;
  workspace m_scratch;
  workspace m_constants;
  std::vector<std::byte> m_constant_values;
  /// Earlier workspaces, which the user's recording of the native queue may still name.
  std::vector<memory_block> m_outgrown;

  std::mutex m_watch_mutex;
  std::deque<watcher> m_watchers;
  bool m_watching = false;
};

} // namespace falx::detail
