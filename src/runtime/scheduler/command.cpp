#include "runtime/scheduler/command.hpp"

#include "runtime/scheduler/stream.hpp"
#include "runtime/scheduler/workers.hpp"

#include <chrono>
#include <condition_variable>

namespace falx::detail {
namespace {

constinit std::mutex graph;

std::condition_variable& progressed() {
  [[clang::no_destroy]] static std::condition_variable instance;
  return instance;
}

thread_local const command* closing_here = nullptr;

} // namespace

std::mutex& graph_mutex() { return graph; }

void forget_waiting_threads() { std::construct_at(&progressed()); }

std::uint64_t now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

command_ptr command::make(std::shared_ptr<error_sink> errors) {
  auto made = command_ptr::make();
  made->errors = std::move(errors);
  return made;
}

void command::clear() noexcept {
  errors.reset();
  kept.reset();
  where = nullptr;
  start.reset();
  end.reset();
  is_join = profiled = false;
  timed_as = {};
  m_stage.store(stage::held, std::memory_order_relaxed);
  m_failed.store(false, std::memory_order_relaxed);
  m_has_wait_list = false;
  m_awaited = false;
  m_wait_list.clear();
  m_failure = nullptr;
}

bool command::finished() const noexcept {
  const stage current = progress();
  return current == stage::done || (current == stage::issued && where->has_passed(position));
}

bool command::poll() noexcept {
  workers::adopt_orphans();
  if (progress() != stage::issued) return finished();
  try {
    return where->point_after(*this).reached();
  } catch (...) {
    fail(std::current_exception(), error_sink::origin::device);
    return true;
  }
}

template <typename Condition> void command::await(Condition condition) {
  if (condition()) return;
  workers::adopt_orphans();
  std::unique_lock lock(graph);
  m_awaited = true;
  progressed().wait(lock, condition);
}

void command::wait_until_under_way() noexcept {
  await([this] { return under_way(); });
}

std::exception_ptr command::wait() noexcept {
  wait_until_under_way();
  try {
    if (!finished()) where->wait_for(*this);
  } catch (...) {
    fail(std::current_exception(), error_sink::origin::device);
  }
  if (!failed()) return nullptr;
  const std::lock_guard lock(graph);
  return m_failure;
}

bool command::is_accounted_for() const noexcept { return under_way() && !m_closing.load(std::memory_order_acquire); }

void command::wait_until_accounted_for() noexcept {
  await([this] { return is_accounted_for() || closing_here == this; });
}

bool command::hold_back(const command_ptr& later) {
  const std::lock_guard lock(graph);
  if (under_way()) return false;
  m_held_back.push_back(later);
  return true;
}

std::vector<command_ptr> command::advance(stage next, bool shared) {
  if (!shared || next < stage::issued) {
    m_stage.store(next, std::memory_order_release);
    return {};
  }
  const std::lock_guard lock(graph);
  m_stage.store(next, std::memory_order_release);
  if (m_awaited) progressed().notify_all();
  return std::exchange(m_held_back, {});
}

void command::set_closing(bool closing) {
  closing_here = closing ? this : nullptr;
  const std::lock_guard lock(graph);
  m_closing.store(closing, std::memory_order_release);
  if (m_awaited && !closing) progressed().notify_all();
}

void command::fail(const std::exception_ptr& error, error_sink::origin from) {
  if (errors) errors->add(error, from);
  if (from != error_sink::origin::device) return;
  const std::lock_guard lock(graph);
  m_failure = error;
  m_failed.store(true, std::memory_order_release);
}

void command::remove_handle() noexcept {
  if (m_handles.fetch_sub(1, std::memory_order_acq_rel) != 1 || !m_has_wait_list) return;
  // One at a time, so that the list keeps its capacity and no command is destroyed under the mutex.
  for (;;) {
    command_ptr dropped;
    const std::lock_guard lock(graph);
    if (m_wait_list.empty()) return;
    dropped = std::move(m_wait_list.back());
    m_wait_list.pop_back();
    if (m_wait_list.empty()) return;
  }
}

void command::set_wait_list(command_span earlier) {
  m_has_wait_list = !earlier.empty();
  m_wait_list.assign(earlier.begin(), earlier.end());
}

std::vector<command_ptr> command::wait_list() const {
  const std::lock_guard lock(graph);
  return m_wait_list;
}

} // namespace falx::detail
