#pragma once

// The order of a stream's commands, its markers and its waits. A command goes to the driver at once, unless that would
// block the caller. That command, and all after it, then go through the stream's backlog.

#include "backends/common/event_marker.hpp"
#include "support/optimisations.hpp"

#include <algorithm>

namespace falx::backends {

template <driver_calls Calls> class alignas(support::false_sharing_bytes) deferring_stream : public stream {
public:
  void run_native(const std::function<void(native_handle)>& enqueue) final {
    in_order([this, enqueue] {
      m_start = nullptr;
      enqueue(reinterpret_cast<native_handle>(m_stream));
    });
  }

  std::unique_ptr<marker> mark(bool timed) override { return record(timed, false); }
  std::unique_ptr<marker> mark_start() final { return record(true, true); }

  bool follow(marker& earlier) final {
    const auto& point = static_cast<event_marker<Calls>&>(earlier);
    const auto wait = [this, point] { Calls::follow(m_stream, point.recorded_event()); };
    if (point.is_recorded() || !defers())
      in_order(wait);
    else
      defer(wait);
    return true;
  }

  void finish() override {
    const typename Calls::scope scope(m_context);
    const backlog::position end = m_backlog->end();
    m_backlog->issue_until(end);
    try_flush(true);
    Calls::wait(m_stream);
    m_backlog->take_failure(end);
  }

  native_handle native() override {
    Calls::refuse_after_fork();
    m_backlog->issue_until(m_backlog->end());
    try_flush(true);
    m_exposed = true;
    return reinterpret_cast<native_handle>(m_stream);
  }

  void reclaim() override {
    if (is_reclaimable()) m_exposed = false;
  }

  bool is_capturing() final {
    if (!m_exposed) return false;
    const typename Calls::scope scope(m_context);
    return Calls::is_capturing(m_stream);
  }

protected:
  using shared_stream = std::shared_ptr<std::remove_pointer_t<typename Calls::stream>>;

  /// `owned` is null where the driver's stream is the user's.
  deferring_stream(Calls::context& where, event_clock<Calls>& clock, Calls::stream handle, shared_stream owned)
      : m_context(where), m_stream(handle), m_owned(std::move(owned)), m_exposed(m_owned == nullptr),
        m_events(
            std::make_shared<event_pool<Calls>>(where, clock, Calls::events_need_their_stream ? m_owned : nullptr)) {}

  /// Issues the deferred commands. They use the derived class's members, so its destructor must call this first.
  void close() {
    // In a forked child the backlog is leaked: it has no thread to join, and the parent's may have held its locks.
    if (Calls::forked())
      static_cast<void>(new auto(std::move(m_backlog)));
    else
      m_backlog->close();
  }

  bool is_reclaimable() const { return m_exposed && m_owned != nullptr && !Calls::forked(); }

  /// Whether commands may be deferred. A user who has the driver's stream relies on each command being there once
  /// submitted.
  bool defers() const { return !m_exposed && enabled(support::optimisation::deferred_commands); }

  /// Gives the driver any launches that the stream has collected. It comes before every other use of the driver's
  /// stream, on any thread. Without `may_wait`, it returns false where that would block. Failures go to the backlog.
  virtual bool try_flush(bool /*may_wait*/) { return true; }
  /// Whether all earlier commands have reached the driver, which it sees to if that takes no waiting.
  bool try_catch_up() { return m_backlog->empty() && try_flush(false); }

  void defer(auto command) {
    defer_launch([this, command = std::move(command)]() mutable {
      try_flush(true);
      command();
    });
  }

  /// Like `defer`, for a command that may join the launches collected before it.
  void defer_launch(auto command) {
    Calls::refuse_after_fork();
    m_backlog->add([this, command = std::move(command)]() mutable {
      const typename Calls::scope scope(m_context);
      command();
    });
  }

  /// Issues a command on which the driver never blocks, or defers it if earlier commands are deferred.
  void in_order(const auto& command) {
    const typename Calls::scope scope(m_context);
    try_catch_up() ? command() : defer(command);
  }

  /// Records the present command's start event again, so that its profiled time leaves out the set-up just done.
  void restart_clock() {
    if (m_start != nullptr) Calls::record(m_start->handle.get(), m_stream);
  }

  /// Waits until the stream is idle. This comes before a blocking copy, because a thread that is blocked inside a copy
  /// keeps other threads from creating events and allocations. Without `may_wait`, it soon gives up and returns false.
  bool try_drain(bool may_wait, std::uint64_t bytes_to_copy = 0) {
    // Work that ends within 0.1 ms is waited for on the spot, which is cheaper than handing commands to a thread. So
    // is work that ends within the time that the copy itself will take, up to 1 ms.
    constexpr std::uint64_t bytes_per_microsecond = 8'000;
    const std::chrono::microseconds longest_inline_wait{
        std::clamp<std::uint64_t>(bytes_to_copy / bytes_per_microsecond, 100, 1'000)};
    const typename Calls::relaxed_scope relaxed;
    if (may_wait) {
      Calls::wait(m_stream);
      return true;
    }
    const auto deadline = std::chrono::steady_clock::now() + longest_inline_wait;
    while (!Calls::has_finished(m_stream))
      if (std::chrono::steady_clock::now() > deadline) return false;
    return true;
  }

  Calls::context& m_context;
  Calls::stream m_stream;
  shared_stream m_owned;
  bool m_exposed; ///< The user has the driver's stream.
  std::shared_ptr<backlog> m_backlog = std::make_shared<backlog>();
  std::shared_ptr<event_pool<Calls>> m_events;
  std::shared_ptr<pooled_event<Calls>> m_start; ///< From `mark_start`, until its command has begun.

private:
  std::unique_ptr<marker> record(bool timed, bool starts_command) {
    const typename Calls::scope scope(m_context);
    auto event = m_events->take(timed);
    in_order([this, event, starts_command] {
      Calls::record(event->handle.get(), m_stream);
      m_start = starts_command ? event : nullptr;
    });
    return std::make_unique<event_marker<Calls>>(std::move(event), m_backlog);
  }
};

} // namespace falx::backends
