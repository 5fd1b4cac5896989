// The functions that a kernel calls for each access.

#include "checker/base/budget.hpp"
#include "checker/kernels/sites.hpp"
#include "checker/kernels/work_group.hpp"
#include "checker/memory/atomics.hpp"
#include "checker/memory/faults.hpp"
#include "checker/memory/shadow.hpp"

#include <cstring>

namespace falx::checking {
namespace {

using image::checked_operation;
using image::checked_site;

/// What invalid writes go to.
constinit address_range harmless_memory;

operation operation_of(checked_operation what) {
  switch (what) {
  case checked_operation::write: return operation::write;
  case checked_operation::atomic_read: return operation::atomic_read;
  case checked_operation::atomic_write:
  case checked_operation::atomic_update: return operation::atomic_write;
  default: return operation::read;
  }
}

std::uint32_t new_slot(launch_state& launch, std::size_t count) {
  launch.site_contexts.resize(launch.site_contexts.size() + count);
  return static_cast<std::uint32_t>(launch.site_contexts.size() - count);
}

/// A site has a second slot for a compare-and-exchange that fails, and so only reads.
std::uint32_t context_for(const checked_site& site, const work_item& item, bool has_failed) {
  std::vector<std::uint32_t>& by_epoch = item.group->launch->site_contexts[cache_of(site).slot + (has_failed ? 1 : 0)];
  const actor& self = item.self;
  if (by_epoch.size() <= self.epoch) by_epoch.resize(self.epoch + 1);
  if (by_epoch[self.epoch] == 0)
    by_epoch[self.epoch] =
        add_context({self.agent, self.epoch, place_of(site),
                     has_failed ? operation::atomic_read : operation_of(site.operation), site.scope});
  return by_epoch[self.epoch];
}

[[gnu::noinline]] void refresh(const checked_site& site, const work_item& item) {
  site_cache& cache = cache_of(site);
  if (cache.agent != item.self.agent)
    cache = {.agent = item.self.agent, .slot = new_slot(*item.group->launch, 2), .where = cache.where};
  cache.epoch = item.self.epoch;
  cache.context = context_for(site, item, false);
}

[[gnu::always_inline]] inline live_access access_at(const checked_site& site, const void* address, std::size_t bytes) {
  const work_item& item = *current_item;
  const site_cache& cache = cache_of(site);
  if (cache.agent != item.self.agent || cache.epoch != item.self.epoch) [[unlikely]]
    refresh(site, item);
  return {item.self, cache.context, reinterpret_cast<std::uintptr_t>(address), bytes};
}

void stop_unless_mapped(std::uintptr_t address) {
  if (arena.contains(address) || is_mapped(address)) return;
  emit_held();
  stop("a kernel uses an address at which the process has no memory, so it cannot go on");
}

/// Looks for memory that the kernel may use and that needs no records.
address_range unshared_range_at(std::uintptr_t address, const launch_state& launch) {
  for (const address_range each : {launch.arguments, harmless_memory})
    if (each.contains(address)) return each;
  for (const image::checked_constant& each : std::span(launch.code.constants, launch.code.constant_count))
    if (const address_range range{reinterpret_cast<std::uintptr_t>(each.address), each.bytes}; range.contains(address))
      return range;
  return {};
}

/// Finds the memory that holds an access, and notes it in the site's cache. Returns false if there is nothing to
/// record, because the memory is private or the access has been reported.
[[gnu::noinline]] bool locate(const live_access& now, site_cache& cache) {
  if (now.bytes == 0 || current_item->stack->stack.contains(now.address)) return false;
  const launch_state& launch = *current_item->group->launch;
  if (arena.contains(now.address)) {
    allocation* const owner = find_valid(now);
    if (owner != nullptr)
      std::tie(cache.valid, cache.owner) = std::pair(address_range{owner->start, owner->bytes}, owner);
    return owner != nullptr;
  }
  for (const auto& [window, buffer] : launch.windows) {
    if (!window.contains(now.address)) continue;
    if (!buffer->holds(now.address, now.bytes)) return report_overrun(now, *buffer), false;
    std::tie(cache.valid, cache.owner) = std::pair(window, buffer);
    return true;
  }
  cache.owner = nullptr;
  cache.valid = unshared_range_at(now.address, launch);
  if (cache.valid.bytes != 0) return false;
  for (auto& [id, buffer] : buffer_memory) {
    if (!buffer.is_lent || !buffer.holds(now.address, now.bytes)) continue;
    std::tie(cache.valid, cache.owner) = std::pair(address_range{buffer.start, buffer.bytes}, &buffer);
    return true;
  }
  report_host_pointer(now);
  stop_unless_mapped(now.address);
  cache.valid = {__builtin_align_down(now.address, page_bytes), page_bytes};
  return false;
}

bool is_cached(const live_access& now, const site_cache& cache) {
  return cache.valid.contains(now.address) && now.bytes - 1 < cache.valid.start + cache.valid.bytes - now.address;
}

bool needs_record(const live_access& now, site_cache& cache) {
  return is_cached(now, cache) ? cache.owner != nullptr : locate(now, cache);
}

/// A work-item that reads the same value at the same place again and again is likely to be waiting for another. Any
/// other way of waiting takes longer to notice.
[[gnu::noinline]] void note_poll(const checked_site& site, const live_access& now) {
  constexpr std::int32_t cost_of_repeating = 1 << 13;
  struct poll {
    std::uint64_t identity;
    std::uint64_t value;
    bool operator==(const poll&) const = default;
  };
  static constinit std::array<poll, 256> recent{};
  poll seen{now.address ^ std::uint64_t{now.who.agent} << address_bits};
  std::memcpy(&seen.value, reinterpret_cast<const void*>(now.address), std::min(now.bytes, sizeof seen.value));
  work_item& item = *current_item;
  item.patience -= std::exchange(recent[cache_of(site).where % recent.size()], seen) == seen ? cost_of_repeating : 1;
  if (item.patience <= 0) pause(item);
}

/// Whether the site's cache is good for the access, and `check_quickly` has dealt with it.
template <operation What>
[[gnu::always_inline]] inline bool is_done_quickly(const void* address, std::size_t bytes, const checked_site& site) {
  const actor& self = current_item->self;
  const site_cache& cache = cache_of(site);
  const live_access now{self, cache.context, reinterpret_cast<std::uintptr_t>(address), bytes};
  return cache.agent == self.agent && cache.epoch == self.epoch && is_cached(now, cache) &&
         (cache.owner == nullptr || check_quickly<What>(now, cache.owner->is_poisoned));
}

[[gnu::noinline]] void check_read(const void* address, std::size_t bytes, checked_site* site) noexcept {
  if (site->operation == checked_operation::volatile_read)
    __falx_check_before_atomic(const_cast<void*>(address), bytes, site);
  const live_access now = access_at(*site, address, bytes);
  site_cache& cache = cache_of(*site);
  if (needs_record(now, cache) && !check_access(now) && site->operation != checked_operation::preserving_read)
    check_initialised(now, *cache.owner);
}

[[gnu::noinline]] void* check_write(void* address, std::size_t bytes, checked_site* site) noexcept {
  const live_access now = access_at(*site, address, bytes);
  if (needs_record(now, cache_of(*site))) check_access(now);
  return address;
}

} // namespace
} // namespace falx::checking

using namespace falx::checking;

void __falx_check_read(const void* address, std::size_t bytes, checked_site* site) noexcept {
  if (site->operation == checked_operation::volatile_read || !is_done_quickly<operation::read>(address, bytes, *site))
      [[unlikely]]
    check_read(address, bytes, site);
}

void* __falx_check_write(void* address, std::size_t bytes, checked_site* site) noexcept {
  has_written = true;
  if (is_done_quickly<operation::write>(address, bytes, *site)) [[likely]]
    return address;
  return check_write(address, bytes, site);
}

void* __falx_check_before_atomic(void* address, std::size_t bytes, checked_site* site) noexcept {
  const live_access now = access_at(*site, address, bytes);
  site_cache& cache = cache_of(*site);
  if (!needs_record(now, cache) || site->operation == checked_operation::atomic_write) return address;
  if (cache.owner->is_poisoned && !is_written(now.address, bytes)) check_initialised(now, *cache.owner);
  note_poll(*site, now);
  return address;
}

void __falx_check_after_atomic(void* address, std::size_t bytes, checked_site* site, bool succeeded) noexcept {
  live_access now = access_at(*site, address, bytes);
  if (!needs_record(now, cache_of(*site))) return;
  actor& self = current_item->self;
  if (site->operation != checked_operation::atomic_write)
    note_atomic_read(self, now.address, site->scope,
                     (site->order & (succeeded ? falx::image::acquires : falx::image::acquires_on_failure)) != 0);
  if (!succeeded) now.context = context_for(*site, *current_item, true);
  check_access(now);
  if (succeeded && site->operation != checked_operation::atomic_read)
    note_atomic_write(self, now.address, site->scope, (site->order & falx::image::releases) != 0,
                      site->operation == checked_operation::atomic_update);
}

void __falx_check_fence(checked_site* site) noexcept {
  note_fence(current_item->self, site->scope, (site->order & falx::image::acquires) != 0,
             (site->order & falx::image::releases) != 0);
}

void* __falx_check_outside(void* address, std::size_t bytes, checked_site* site, std::int64_t offset,
                           std::size_t object_bytes, falx::image::checked_bounds kind) noexcept {
  const live_access now = access_at(*site, address, bytes);
  if (bytes == 0 || harmless_memory.contains(now.address)) return address;
  report_overrun(now, kind, offset, object_bytes);
  if (kind == falx::image::checked_bounds::element) return address;
  // A plain read keeps its address.
  if (contexts[now.context].what == operation::read) stop_unless_mapped(now.address);
  if (harmless_memory.bytes < bytes) {
    const std::size_t reserved = std::max<std::size_t>(bytes, 1 << 20);
    harmless_memory = {reinterpret_cast<std::uintptr_t>(reserve(reserved)), reserved};
  }
  return reinterpret_cast<void*>(harmless_memory.start);
}

bool __falx_check_is_local(const void* address) noexcept {
  return current_item->group->local_memory->holds(reinterpret_cast<std::uintptr_t>(address), 1);
}

bool __falx_check_is_private(const void* address) noexcept {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  return current_item->stack->stack.contains(place) || current_item->group->launch->arguments.contains(place);
}
