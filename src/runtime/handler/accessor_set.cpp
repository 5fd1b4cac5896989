#include "runtime/handler/accessor_set.hpp"

#include "errors/fail.hpp"
#include "support/optimisations.hpp"

namespace falx::detail {

accessor_set::entry* accessor_set::find(const access_record& access) {
  if (constexpr std::size_t most_searched = 32; m_entries.size() > most_searched) {
    auto& indices = m_indices ? *m_indices : m_indices.emplace(m_entries.get_allocator());
    for (std::size_t i = indices.size(); i < m_entries.size(); ++i) indices.emplace(m_entries[i].access.get(), i);
    const auto index = indices.find(&access);
    return index != indices.end() ? &m_entries[index->second] : nullptr;
  }
  const auto found = std::ranges::find_if(m_entries, [&](const entry& each) { return each.access.get() == &access; });
  return found != m_entries.end() ? &*found : nullptr;
}

device_state* accessor_set::device_for(const access_record& access) const {
  const bool on_host =
      m_placement == placement::by_target ? access.target == sycl::target::host_task : m_placement == placement::host;
  return on_host ? nullptr : &m_device;
}

void* accessor_set::require(access_record& access) {
  if (access.access) fail(sycl::errc::invalid, "a host accessor cannot be used by a command group");
  void* address = access.address_on(device_for(access));
  if (find(access) == nullptr) m_entries.push_back({counted(&access)});
  return address;
}

memory_layout accessor_set::locate(access_record& access, bool writing) {
  place_at(placement::device);
  require(access);
  if (writing) m_destination = &access;
  return access.layout_on(&m_device);
}

void accessor_set::note_overwritten(std::size_t bytes) {
  if (m_destination != nullptr && m_destination->range.size() == bytes) find(*m_destination)->overwritten = true;
}

void* accessor_set::capture(access_record& access, bool by_kernel) noexcept {
  try {
    if (find(access) == nullptr) m_unbound.emplace_back(&access);
    return access.address_on(by_kernel ? &m_device : device_for(access));
  } catch (...) {
    m_capture_failure = std::current_exception();
    return nullptr;
  }
}

void accessor_set::check_bound(const access_record& access) {
  if (find(access) == nullptr)
    fail(sycl::errc::kernel_argument,
         "the command uses an accessor that is not bound to its command group: pass it to handler::require");
}

std::pmr::vector<requirement> accessor_set::requirements(bool has_action) const {
  std::pmr::vector<requirement> all(m_entries.get_allocator());
  all.reserve(m_entries.size());
  for (const entry& each : m_entries) {
    requirement& need = all.emplace_back(each.access->needs_on(device_for(*each.access)));
    need.reads &= !each.overwritten;
    // With no action, nothing replaces the contents that `no_init` would discard, so they are kept.
    need.reads |= !has_action || !enabled(support::optimisation::skipped_copies);
  }
  return all;
}

} // namespace falx::detail
