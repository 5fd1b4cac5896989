#pragma once

// The scheduler's decisions, as a pure state machine: facts go in, and the next step comes out. It calls no driver, and
// has no thread, lock or clock. scheduler/scheduler.cpp gathers the facts and carries out the steps.
//
// Each task has an engine of its own, so queues that share no tasks share no state. The engine keeps two promises:
// - A task starts only after each dependency has finished, or is ordered before it by a driver.
// - A stream is given only tasks whose dependencies are under way, so nothing in a stream ever waits for the user.

#include <cstddef>
#include <cstdint>
#include <optional>

namespace falx::detail {

/// These identify a platform and a stream. A driver can order only streams of the same platform.
using platform_id = std::uintptr_t;
using stream_id = std::uintptr_t;

struct task_facts {
  enum class kind : std::uint8_t {
    device,    ///< It goes to a stream.
    host_call, ///< It runs a function on a host thread.
    empty,     ///< It only stands for its dependencies.
  };

  kind runs_as;
  /// Only for `kind::device`.
  platform_id platform = 0;
  /// Whether it is a kernel that needs a turn at its device's output memory.
  bool has_outputs = false;
};

/// What is known of a dependency now. Its state only ever moves down the list.
struct dependency_facts {
  enum class state : std::uint8_t { on_host, in_stream, finished };

  state progress;
  /// Only for `state::in_stream`.
  platform_id platform = 0;
  stream_id stream = 0;
};

struct decision {
  enum class step : std::uint8_t {
    // The task is held. Ask again once the dependency is under way (in a stream, or finished), or has finished.
    wait_until_under_way,
    wait_until_finished,
    // Do this, report the outcome to the engine, and ask again.
    take_output_turn,
    choose_stream,
    follow, ///< Have the driver order the chosen stream after the dependency.
    // The last step.
    issue,
    run_on_host,
    finish,
  };

  bool operator==(const decision&) const = default;

  step next;
  /// An index into the dependencies, for the steps that name one.
  std::size_t dependency = 0;
};

class task_engine {
public:
  explicit constexpr task_engine(task_facts task) : m_task(task), m_needs_output_turn(task.has_outputs) {}

  /// Returns the next step. `dependencies` is an indexable range of `dependency_facts`, in the same order at each call.
  /// Without new facts or a reported outcome, the answer stays the same. A dependency that has been dealt with is not
  /// read again, so the cost of all calls together is linear, unless a driver refuses to follow.
  template <typename Dependencies> constexpr decision decide(const Dependencies& dependencies) {
    using enum decision::step;
    using enum dependency_facts::state;

    for (; m_cleared < dependencies.size(); ++m_cleared) {
      const dependency_facts earlier = dependencies[m_cleared];
      if (earlier.progress == on_host) return {wait_until_under_way, m_cleared};
      if (earlier.progress == in_stream && !driver_can_follow(earlier)) return {wait_until_finished, m_cleared};
    }
    // The turn is taken only now, so that no kernel ever waits for the turn of one that the user holds up.
    if (m_needs_output_turn) return {take_output_turn};
    if (m_task.runs_as == task_facts::kind::host_call) return {run_on_host};
    if (m_task.runs_as == task_facts::kind::empty) return {finish};

    if (m_refused && dependencies[*m_refused].progress != finished) return {wait_until_finished, *m_refused};
    if (!m_stream) return {choose_stream};
    for (; m_ordered < dependencies.size(); ++m_ordered) {
      const dependency_facts earlier = dependencies[m_ordered];
      if (earlier.progress != finished && earlier.stream != *m_stream) return {follow, m_ordered};
    }
    return {issue};
  }

  constexpr void got_output_turn() { m_needs_output_turn = false; }

  constexpr void chose_stream(stream_id chosen) {
    m_stream = chosen;
    m_ordered = 0;
  }

  constexpr void followed() { ++m_ordered; }

  /// The host waits for that dependency instead. The stream is then chosen anew, since another may be idle by then.
  constexpr void could_not_follow() {
    m_refused = m_ordered;
    m_stream.reset();
  }

private:
  constexpr bool driver_can_follow(const dependency_facts& earlier) const {
    return m_task.runs_as == task_facts::kind::device && earlier.platform == m_task.platform;
  }

  task_facts m_task;
  bool m_needs_output_turn;
  /// The dependencies before this one no longer hold the task on the host.
  std::size_t m_cleared = 0;
  /// The dependencies before this one are ordered before the chosen stream's next command.
  std::size_t m_ordered = 0;
  std::optional<stream_id> m_stream;
  /// The latest dependency that the driver could not follow.
  std::optional<std::size_t> m_refused;
};

} // namespace falx::detail
