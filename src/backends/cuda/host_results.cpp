#include "backends/cuda/host_results.hpp"

#include "backends/cuda/hints.hpp"
#include "support/optimisations.hpp"
#include "support/pages.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace falx::backends::cuda {
namespace {

constexpr std::size_t largest_allocation = 1024;

} // namespace

bool host_results::wants(std::size_t bytes) const {
  return bytes <= largest_allocation && m_count < m_pages.size() && enabled(support::optimisation::host_results);
}

void host_results::add(const void* start) {
  const std::scoped_lock lock(m_changing);
  auto* const vacant = std::ranges::find(m_pages, nullptr, [](const page& each) { return each.start.load(); });
  if (vacant == m_pages.end()) return;
  vacant->state = home::open;
  vacant->start = start;
  m_ever_used = std::max<std::size_t>(m_ever_used, vacant - m_pages.begin() + 1);
  ++m_count;
}

void host_results::remove(const void* start) {
  page* const found = find(start);
  if (found == nullptr) return;
  // The driver may give the page to another allocation, with its advice.
  leave_alone(start);
  const std::scoped_lock lock(m_changing);
  found->start = nullptr;
  --m_count;
}

host_results::page* host_results::find(const void* address) {
  const void* const start = __builtin_align_down(address, support::system_page_bytes());
  if (start == nullptr) return nullptr;
  for (page& each : std::span(m_pages).first(m_ever_used))
    if (each.start == start) return &each;
  return nullptr;
}

bool host_results::has(const void* address, home state) {
  const page* const found = find(address);
  return found != nullptr && found->state == state;
}

void host_results::move_to_host(const void* address) {
  const std::scoped_lock lock(m_changing);
  page* const found = find(address);
  if (found == nullptr || found->state != home::open) return;
  prefer_host(found->start, true);
  found->state = home::host;
  ++m_on_host;
}

bool host_results::leave_alone(const void* address) {
  page* const found = find(address);
  if (found == nullptr || found->state == home::left_alone) return false;
  const std::scoped_lock lock(m_changing);
  if (found->state.exchange(home::left_alone) != home::host) return false;
  --m_on_host;
  prefer_host(found->start, false);
  return true;
}

void host_results::before_atomics(image::ptx_atomic_pointers pointers, const void* arguments,
                                  const std::function<void(const void*)>& fetch) {
  const auto bring_back = [&](const void* address) {
    if (is_on_host(address) && leave_alone(address)) fetch(address);
  };
  if (pointers.are_unknown()) {
    for (const page& each : std::span(m_pages).first(m_ever_used)) bring_back(each.start);
    return;
  }
  for (std::size_t word = pointers.first; word < pointers.end; ++word) {
    const void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), static_cast<const char*>(arguments) + word * sizeof address,
                sizeof address);
    bring_back(address);
  }
}

} // namespace falx::backends::cuda
