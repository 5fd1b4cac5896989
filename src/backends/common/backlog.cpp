#include "backends/common/backlog.hpp"

#include <pthread.h>

#include <chrono>
#include <system_error>
#include <utility>

namespace falx::backends {
namespace {

/// The driver's own queue of launches blocks at about this length too.
constexpr backlog::position capacity = 1024;
/// How long the backlog's thread holds back. Most programs wait right after a copy, and a waiting thread that issues
/// the copy itself saves the time that it would take to be woken.
constexpr std::chrono::microseconds head_start{50};

} // namespace

void backlog::add(std::function<void()> command) {
  std::unique_lock lock(m_mutex);
  if (end() - m_issued >= capacity) issue_until(end() - capacity / 2, lock);
  m_commands.push_back(std::move(command));
  ++m_added;
  try {
    if (!m_thread.joinable()) m_thread = std::thread([this] { serve(); });
  } catch (const std::system_error&) {
    return issue_until(end(), lock);
  }
  lock.unlock();
  m_arrived.notify_one();
}

void backlog::serve() {
  pthread_setname_np(pthread_self(), "falx-backlog");
  std::unique_lock lock(m_mutex);
  while (!m_closed) {
    m_arrived.wait(lock, [this] { return m_closed || !m_commands.empty(); });
    lock.unlock();
    std::this_thread::sleep_for(head_start);
    lock.lock();
    while (!m_commands.empty()) issue_until(end(), lock);
  }
}

void backlog::issue_until(position point) {
  if (has_issued(point)) return;
  std::unique_lock lock(m_mutex);
  issue_until(point, lock);
}

void backlog::issue_until(position point, std::unique_lock<std::mutex>& lock) {
  for (;;) {
    m_progressed.wait(lock, [&] { return has_issued(point) || !m_issuing; });
    if (has_issued(point)) return;
    std::function<void()> command = std::move(m_commands.front());
    m_commands.pop_front();
    m_issuing = true;
    lock.unlock();
    std::exception_ptr failure;
    try {
      std::exchange(command, nullptr)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) keep_failure(std::move(failure), m_issued + 1);
    m_issuing = false;
    ++m_issued;
    m_progressed.notify_all();
  }
}

void backlog::close() {
  std::unique_lock lock(m_mutex);
  issue_until(end(), lock);
  m_closed = true;
  lock.unlock();
  m_arrived.notify_one();
  if (m_thread.joinable()) m_thread.join();
}

void backlog::keep_failure(std::exception_ptr failure, position seen_from) {
  if (m_failure) return;
  m_failure = std::move(failure);
  m_failure_seen_from = seen_from;
  m_has_ever_failed = true;
}

void backlog::note_failure(std::exception_ptr failure) {
  const std::scoped_lock lock(m_mutex);
  keep_failure(std::move(failure), m_issued);
}

void backlog::throw_failure(position point) {
  if (!m_has_ever_failed) return;
  const std::scoped_lock lock(m_mutex);
  if (m_failure && m_failure_seen_from <= point) std::rethrow_exception(m_failure);
}

void backlog::take_failure(position point) {
  if (!m_has_ever_failed) return;
  const std::scoped_lock lock(m_mutex);
  if (m_failure && m_failure_seen_from <= point) std::rethrow_exception(std::exchange(m_failure, nullptr));
}

} // namespace falx::backends
