// A stream's count, its markers and its waits. stream_work.cpp gives it work.

#include "runtime/scheduler/stream.hpp"

#include "runtime/device_state.hpp"
#include "runtime/scheduler/workers.hpp"

namespace falx::detail {

bool stream_point::reached() const {
  if (!marker || where->has_passed(position)) return true;
  if (!marker->reached()) return false;
  where->note_passed(position);
  return true;
}

void stream_point::wait() const {
  if (!marker || where->has_passed(position)) return;
  marker->wait();
  where->note_passed(position);
}

void stream::open(backends::native_handle adopted) {
  std::shared_ptr driver = owner.device.backend.open_stream(adopted);
  const std::lock_guard lock(m_mutex);
  m_driver = std::move(driver);
  m_exposed = adopted != 0;
  m_open = true;
}

void stream::close() noexcept {
  if (!is_open()) return;
  finish_quietly();
  std::array<memory_block, 2> blocks;
  std::vector<memory_block> outgrown;
  command_ptr last;
  {
    const std::lock_guard lock(m_mutex);
    blocks = {std::exchange(m_scratch.block, {}), std::exchange(m_constants.block, {})};
    outgrown.swap(m_outgrown);
    m_scratch.bytes = m_constants.bytes = 0;
    m_constant_values.clear();
    last = std::move(m_last);
    m_marker.reset();
    m_marker_position = 0;
    m_followed = nullptr;
    m_driver.reset();
    m_open = m_exposed = false;
  }
  for (const memory_block& block : blocks) owner.memory.release(block);
  for (const memory_block& block : outgrown) owner.memory.release(block);
}

void stream::note_passed(std::uint64_t position) noexcept {
  std::uint64_t known = m_finished.load(std::memory_order_relaxed);
  while (known < position && !m_finished.compare_exchange_weak(known, position, std::memory_order_acq_rel)) {
  }
}

const marker_ptr& stream::marker_from(std::uint64_t position) {
  if (!m_marker || m_marker_position < position) {
    m_marker = m_driver->mark(false);
    m_marker_position = end();
  }
  return m_marker;
}

stream_point stream::point_after(command& target) {
  if (has_passed(target.position)) return {};
  const std::lock_guard lock(m_mutex);
  if (has_passed(target.position)) return {};
  if (!target.end) target.end = marker_from(target.position);
  return {this, target.end == m_marker ? m_marker_position : target.position, target.end};
}

stream_point stream::point_at_end() {
  if (idle()) return {};
  const std::lock_guard lock(m_mutex);
  if (idle()) return {};
  return {this, end(), marker_from(end())};
}

backends::native_handle stream::native_marker(command& target) {
  const std::lock_guard lock(m_mutex);
  if (!target.end && m_driver) target.end = marker_from(target.position);
  return target.end ? target.end->native() : 0;
}

command_ptr stream::last_command() {
  const std::lock_guard lock(m_mutex);
  return m_last;
}

bool stream::unlist_if_idle() noexcept {
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock || !idle()) return false;
  m_listed = false;
  return true;
}

bool stream::follow(command& earlier) {
  const stream_point point = earlier.where->point_after(earlier);
  if (!point.marker) return true;
  const std::lock_guard lock(m_mutex);
  if (m_followed == point.where && m_followed_position >= earlier.position) return true;
  if (!m_driver->follow(*point.marker)) return false;
  m_followed = point.where;
  m_followed_position = point.position;
  return true;
}

void stream::wait_for(command& target) {
  stream_point point{this, target.position, nullptr};
  {
    const std::lock_guard lock(m_mutex);
    if (target.end)
      point.marker = target.end;
    else if (m_marker_position >= target.position)
      point = {this, m_marker_position, m_marker};
  }
  if (!point.marker) return finish();
  try {
    point.wait();
  } catch (...) {
    // The wait may have failed with the work still running.
    finish_quietly();
    throw;
  }
}

void stream::finish() {
  if (idle() && !m_exposed.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(m_mutex);
  const auto driver = m_driver;
  const std::uint64_t position = end();
  lock.unlock();
  try {
    if (driver) driver->finish();
  } catch (...) {
    note_passed(position);
    throw;
  }
  note_passed(position);
}

void stream::finish_quietly() noexcept {
  if (idle()) return;
  try {
    finish();
  } catch (...) {
    if (const command_ptr last = last_command()) last->fail(std::current_exception(), error_sink::origin::device);
  }
}

backends::native_handle stream::expose() {
  const std::lock_guard lock(m_mutex);
  m_exposed = true;
  return m_driver->native();
}

void stream::reclaim() {
  if (!m_exposed) return;
  const std::lock_guard lock(m_mutex);
  if (m_driver) m_driver->reclaim();
}

void stream::watch(const command_ptr& target, std::function<void()> then) {
  try {
    // Marked now, so that the wait does not take in later work.
    point_after(*target);
  } catch (...) {
    target->fail(std::current_exception(), error_sink::origin::device);
  }
  {
    const std::lock_guard lock(m_watch_mutex);
    m_watchers.push_back({target, std::move(then)});
    if (std::exchange(m_watching, true)) return;
  }
  workers::post([this](bool /*orphaned*/) { serve_watchers(); });
}

void stream::serve_watchers() {
  // A watcher stays listed while it waits, so that a child process can take over from a fork at that time.
  std::unique_lock lock(m_watch_mutex);
  while (!m_watchers.empty()) {
    const command_ptr target = m_watchers.front().target;
    lock.unlock();
    target->wait();
    lock.lock();
    auto then = std::move(m_watchers.front().then);
    m_watchers.pop_front();
    lock.unlock();
    std::exchange(then, nullptr)();
    lock.lock();
  }
  m_watching = false;
}

} // namespace falx::detail
