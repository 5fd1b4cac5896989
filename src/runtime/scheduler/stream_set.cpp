#include "runtime/scheduler/stream_set.hpp"

#include "runtime/device_state.hpp"
#include "runtime/process.hpp"
#include "runtime/scheduler/stream_choice.hpp"
#include "support/optimisations.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

bool has_finished(stream& spare) {
  if (spare.idle()) return true;
  const command_ptr last = spare.last_command();
  return last && last->poll();
}

/// A CPU runs each kernel on all its cores, so more streams would add only markers.
bool gains_by_streams(const device_state& owner) {
  return owner.device.description.type != selection::device_type::cpu &&
         enabled(support::optimisation::concurrent_streams);
}

} // namespace

stream& stream_stock::pick(bool closed_only) {
  // A new queue gets a stream that is still busy only when queues are being made faster than their work is done.
  constexpr std::size_t most_busy_spares = 16;
  const std::lock_guard lock(m_mutex);
  const auto take = [this](std::list<stream*>& from, std::list<stream*>::iterator node) -> stream& {
    m_lent.splice(m_lent.end(), from, node);
    return **node;
  };
  if (!closed_only) {
    std::size_t busy_spares = 0;
    for (auto spare = m_spares.begin(); spare != m_spares.end(); ++spare) {
      if (has_finished(**spare)) return take(m_spares, spare);
      if (++busy_spares == most_busy_spares) return take(m_spares, std::prev(m_spares.end()));
    }
  }
  if (m_closed.empty()) m_closed.push_back(&m_all.emplace(m_device, m_count++));
  return take(m_closed, m_closed.begin());
}

stream& stream_stock::lend(backends::native_handle adopted) {
  stream& picked = pick(adopted != 0);
  try {
    picked.reclaim();
    if (!picked.is_open()) picked.open(adopted);
  } catch (...) {
    take_back(picked, false);
    throw;
  }
  return picked;
}

void stream_stock::take_back(stream& lent, bool adopted) noexcept {
  if (adopted || exiting()) lent.close();
  const std::lock_guard lock(m_mutex);
  std::list<stream*>& into = lent.is_open() ? m_spares : m_closed;
  into.splice(into.begin(), m_lent, m_lent.begin());
  into.front() = &lent;
}

void stream_stock::close_spares() noexcept {
  const std::lock_guard lock(m_mutex);
  for (stream* spare : m_spares) spare->close();
  m_closed.splice(m_closed.end(), m_spares);
}

void stream_stock::list_as_busy(stream& given_work) {
  const std::lock_guard lock(m_busy_mutex);
  m_busy.push_back(&given_work);
}

std::vector<stream*> stream_stock::busy() {
  // A few idle streams stay listed, which saves listing them again at their next command.
  constexpr std::size_t few_streams = 8;
  const std::lock_guard lock(m_busy_mutex);
  if (m_busy.size() > few_streams) std::erase_if(m_busy, [](stream* each) { return each->unlist_if_idle(); });
  std::vector<stream*> found;
  std::ranges::copy_if(m_busy, std::back_inserter(found), [](const stream* each) { return !each->idle(); });
  return found;
}

stream_set::stream_set(device_state& owner, bool in_order, backends::native_handle adopted)
    : device(owner), m_limit(in_order || !gains_by_streams(owner) ? 1 : most_streams), m_adopted(adopted) {
  if (adopted != 0) open(0);
}

stream& stream_set::open(std::size_t index) {
  const std::lock_guard lock(m_opening);
  if (index == m_count) {
    m_streams[index] = &device.streams.lend(m_adopted);
    m_count.store(index + 1, std::memory_order_release);
  }
  return *m_streams[index];
}

stream& stream_set::first() { return streams().empty() ? open(0) : *m_streams[0]; }

stream& stream_set::choose(command_span needs) {
  if (m_limit == 1) return first();
  const auto opened = streams();
  std::array<stream_facts, most_streams> facts;
  for (std::size_t i = 0; i < opened.size(); ++i) {
    const auto ends_stream = [&](const command_ptr& need) {
      return need->where == opened[i] && need->position == opened[i]->end();
    };
    facts[i] = {opened[i]->idle(), std::ranges::any_of(needs, ends_stream)};
  }
  const std::size_t index =
      choose_stream(std::span(facts).first(opened.size()), m_limit, m_turn.fetch_add(1, std::memory_order_relaxed));
  return index < opened.size() ? *opened[index] : open(index);
}

void stream_set::give_back() noexcept {
  for (stream* lent : streams()) device.streams.take_back(*lent, m_adopted != 0);
  m_count = 0;
}

} // namespace falx::detail
