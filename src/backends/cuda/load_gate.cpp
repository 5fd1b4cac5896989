#include "backends/cuda/load_gate.hpp"

#include <algorithm>

namespace falx::backends::cuda {
namespace {

/// Other threads' copies may keep the streams busy for ever. After this many waits, the load goes ahead anyway.
constexpr int most_waits = 8;

} // namespace

/// Turns new launches away for as long as it lives. Its constructor waits for the launches that were already admitted.
class load_gate::closure {
public:
  explicit closure(load_gate& gate) : m_gate(gate) {
    std::unique_lock lock(gate.m_entrances_mutex);
    const std::vector<std::shared_ptr<entrance>> entrances = gate.m_entrances;
    gate.m_closed = true;
    lock.unlock();
    for (const std::shared_ptr<entrance>& each : entrances) const std::scoped_lock passed(each->m_launching);
  }
  closure(const closure&) = delete;
  closure& operator=(const closure&) = delete;
  ~closure() { m_gate.m_closed = false; }

private:
  load_gate& m_gate;
};

std::shared_ptr<load_gate::entrance> load_gate::join() {
  const std::scoped_lock lock(m_entrances_mutex);
  return m_entrances.emplace_back(std::make_shared<entrance>());
}

void load_gate::leave(const std::shared_ptr<entrance>& own) noexcept {
  const std::scoped_lock lock(m_entrances_mutex);
  own->m_watched = nullptr;
  std::erase(m_entrances, own);
}

void load_gate::watch(entrance& own, shared_stream stream) {
  const std::scoped_lock lock(m_entrances_mutex);
  own.m_watched = std::move(stream);
}

bool load_gate::watches_all_but(const entrance* own) {
  const std::scoped_lock lock(m_entrances_mutex);
  return std::ranges::all_of(m_entrances, [&](const std::shared_ptr<entrance>& each) {
    return each.get() == own || each->m_watched != nullptr;
  });
}

std::unique_lock<std::mutex> load_gate::admit_launch(entrance& own, bool may_wait) {
  std::unique_lock admitted(own.m_launching);
  if (!m_closed) [[likely]]
    return admitted;
  admitted.unlock();
  if (may_wait) {
    const std::scoped_lock no_load(m_loading);
    admitted.lock();
  }
  return admitted;
}

std::vector<shared_stream> load_gate::watched() {
  const std::scoped_lock lock(m_entrances_mutex);
  std::vector<shared_stream> streams;
  for (const std::shared_ptr<entrance>& each : m_entrances)
    if (each->m_watched != nullptr) streams.push_back(each->m_watched);
  return streams;
}

// The lock is held across the queries, so that none reaches a stream after `watch` has handed it to the user.
bool load_gate::all_idle() {
  const std::scoped_lock lock(m_entrances_mutex);
  return std::ranges::all_of(m_entrances, [](const std::shared_ptr<entrance>& each) {
    return each->m_watched == nullptr || is_idle(each->m_watched.get());
  });
}

void load_gate::expect_load(std::shared_ptr<backlog> commands) {
  const std::scoped_lock lock(m_pending_mutex);
  const backlog::position position = commands->end();
  m_pending = {std::move(commands), position};
  m_has_pending = true;
}

std::optional<pending_load> load_gate::pending() {
  if (!m_has_pending) return {};
  const std::scoped_lock lock(m_pending_mutex);
  if (m_pending && m_pending->commands->has_issued(m_pending->position)) m_pending.reset();
  m_has_pending = m_pending.has_value();
  return m_pending;
}

bool load_gate::load_if_idle(const std::function<void()>& load) {
  // Check before closing too: a launch into a full stream stays in its entrance until that stream moves.
  if (!all_idle()) return false;
  const closure closed(*this);
  if (!all_idle()) return false;
  load();
  return true;
}

bool load_gate::try_load(const std::function<void()>& load) {
  const relaxed_capture_scope relaxed;
  const std::unique_lock lock(m_loading, std::try_to_lock);
  return lock.owns_lock() && load_if_idle(load);
}

void load_gate::wait_and_load(const std::function<void()>& load) {
  const relaxed_capture_scope relaxed;
  for (int waits = 0; waits < most_waits; ++waits) {
    if (const std::scoped_lock lock(m_loading); load_if_idle(load)) return;
    for (const shared_stream& each : watched()) FALX_CUDA(cuStreamSynchronize, each.get());
  }
  const std::scoped_lock lock(m_loading);
  const closure closed(*this);
  load();
}

} // namespace falx::backends::cuda
