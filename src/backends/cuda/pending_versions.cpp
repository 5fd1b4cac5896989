#include "backends/cuda/pending_versions.hpp"

#include <sycl/exception.hpp>

#include <algorithm>

namespace falx::backends::cuda {

void pending_versions::add(const void* owner, std::shared_ptr<compilation> job, installer install) {
  const std::scoped_lock lock(m_mutex);
  m_versions.push_back({owner, std::move(job), std::move(install)});
  ++m_total;
  m_any = true;
}

void pending_versions::withdraw(const void* owner) noexcept {
  if (forked()) return;
  const std::scoped_lock lock(m_mutex);
  m_versions.remove_if([owner](const version& each) { return each.owner == owner; });
  m_any = !m_versions.empty();
}

pending_versions::state pending_versions::present_state() {
  if (clock::now() < m_rest_end.load(std::memory_order_relaxed)) return state::nothing_to_do;
  const std::scoped_lock lock(m_mutex);
  if (m_versions.empty()) return state::nothing_to_do;
  const bool ready = std::ranges::any_of(m_versions, [](const version& each) { return each.job->has_ended(); });
  return ready ? state::ready : state::compiling;
}

void pending_versions::install_ready() {
  const std::scoped_lock lock(m_mutex);
  m_versions.remove_if([](const version& each) {
    if (!each.job->has_ended()) return false;
    try {
      if (each.job->result() != nullptr) each.install(each.job->result());
    } catch (const sycl::exception&) {
      // The kernel keeps the code that it has. If the GPU has failed, the launch that follows reports that.
    }
    return true;
  });
  m_any = !m_versions.empty();
  m_next_rest = shortest_rest;
}

void pending_versions::postpone() {
  const std::scoped_lock lock(m_mutex);
  // Several streams may give up at about the same time.
  if (clock::now() < m_rest_end.load()) return;
  m_rest_end = clock::now() + m_next_rest;
  m_next_rest = std::min(2 * m_next_rest, longest_rest);
}

} // namespace falx::backends::cuda
