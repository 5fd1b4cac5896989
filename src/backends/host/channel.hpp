#pragma once

#include "backends/host/command_ring.hpp"
#include "backends/host/doorbell.hpp"
#include "backends/host/guarded_pages.hpp"
#include "backends/host/job.hpp"

#include <mutex>

namespace falx::backends::host {

/// Guards every rare operation of this back end, so that a fork has only one lock to take. It is never held while a
/// command runs.
std::mutex& slow_path_mutex();

/// A thread that offers to run commands.
struct runner {
  unsigned slot;
  guarded_pages& scratch;
  std::uint64_t limit; ///< It touches only commands numbered below this.
};

/// The command queue behind a stream. It has no thread of its own: whichever thread finds the next command ready starts
/// it, and the last one to finish its part completes it.
///
/// A channel is never destroyed, and its numbering carries on from stream to stream, so a `position` is valid for ever.
///
/// `submitted_` publishes a command, and `progress_` its effects and that its room in the ring is free. Every atomic
/// here must be sequentially consistent: a pusher and a sleeper each store one and then load another, and a load that
/// only acquires could pass that store.
class channel {
public:
  channel(doorbell& bell, unsigned slots) : bell_(bell), slots_(slots), job_(slots) {}

  /// One thread at a time may push. The arguments are those of `command_ring::store`.
  template <typename Command, typename Wait>
  void push(Command made, std::span<const std::byte> payload, std::size_t alignment, Wait make_room) {
    ring_.store(pushed_, std::move(made), payload, alignment, make_room);
    submitted_.store(++pushed_);
    call_for_runner();
  }

  position end() { return {this, submitted_.load()}; }
  std::uint64_t completed() const { return progress_.load() / 2; }
  bool is_drained() const { return completed() == submitted_.load(); }
  bool can_start() const { return can_start(progress_.load()); }
  bool has_work() const { return can_start() || job_.is_open(); }
  bool is_rung_by(const doorbell& bell) const { return &bell == &bell_; }

  /// Joins the running command or starts the next, and goes on for as long as it is the last to finish.
  void serve(const runner& self) noexcept;

  /// Whether the current command is waiting for another channel, and for which position there.
  bool is_held() const { return held_.load(); }
  std::optional<position> holder() const;
  /// Wakes the threads that sleep here, and releases the channels that waited for commands now complete.
  void announce_progress();
  /// Unless `count` commands are complete, sleeps until one more is. May return early.
  void sleep_before(std::uint64_t count);

  /// Returns why one of the first `count` commands did not run in full, or null if all did.
  const char* failure_before(std::uint64_t count) const { return failed_.load() < count ? failure_.load() : nullptr; }
  /// Fails the unfinished commands in the child of a fork, where the threads that ran them are gone.
  void drop_unfinished();

private:
  bool can_start(std::uint64_t progress) const { return progress % 2 == 0 && progress / 2 < submitted_.load(); }
  void call_for_runner();
  /// These return whether the caller is the last to finish, and so is to go on with the command or complete it.
  bool start(std::uint64_t number, const runner& self);
  bool run(const command& work, std::uint64_t number, const runner& self);
  bool run_remaining_parts(std::uint64_t number, const runner& self);
  bool take_part(std::uint64_t number, const runner& self, bool opener);
  bool pass_or_hold(position awaited);
  /// Returns whether the caller has thereby claimed the next command, which it does only below `limit`.
  bool complete(std::uint64_t number, std::uint64_t limit);
  bool reserve_scratch(std::uint64_t number, const runner& self);
  void fail(std::uint64_t number, const char* reason);
  channel* take_released_follower();

  doorbell& bell_;
  const unsigned slots_;
  std::atomic<std::uint64_t> failed_{UINT64_MAX};
  std::atomic<const char*> failure_{nullptr};
  command_ring ring_;
  std::uint64_t pushed_ = 0; ///< The producer's own copy of `submitted_`.

  alignas(cache_line) std::atomic<std::uint64_t> submitted_{0};
  /// Twice the number of complete commands, plus one while the next is claimed.
  alignas(cache_line) std::atomic<std::uint64_t> progress_{0};
  /// 1 while a sleeping thread or a held channel wants to hear of progress.
  std::atomic<std::uint32_t> watched_{0};
  std::atomic<std::uint32_t> announcements_{0};
  std::atomic<bool> held_{false};
  /// The next part of the current command, if it has parts. Only the thread that is to go on with it uses this.
  std::size_t next_part_ = 0;
  job job_;

  // Under `slow_path_mutex`.
  position awaited_;
  channel* first_follower_ = nullptr;
  channel* next_follower_ = nullptr;
};

inline bool is_reached(position point) { return point.in->completed() >= point.count; }

} // namespace falx::backends::host
