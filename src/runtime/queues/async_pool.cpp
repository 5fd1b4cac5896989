#include "runtime/queues/async_pool.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/sizes.hpp"

namespace falx::detail {
namespace {

using sycl::usm::alloc;

/// Sizes are rounded up to this, so every part of a region is as aligned as the region, up to this.
constexpr std::size_t granule = 256;
/// A spare block may be this many times the size that is asked for.
constexpr std::size_t most_oversize = 2;

struct known_pools {
  std::mutex mutex;
  std::vector<std::weak_ptr<async_pool>> all;
  /// A live allocation keeps its pool alive.
  std::map<void*, std::shared_ptr<async_pool>> owners;
};

known_pools& pools() {
  [[clang::no_destroy]] static known_pools one;
  return one;
}

backends::memory_kind memory_kind_of(alloc kind) {
  if (kind == alloc::device) return backends::memory_kind::device;
  return kind == alloc::host ? backends::memory_kind::host : backends::memory_kind::shared;
}

/// Whether the task has finished. If so, it is dropped.
bool is_over(task_ptr& freed) {
  if (freed && freed->poll()) freed = {};
  return !freed;
}

void give_back(device_state& device, void* address) noexcept {
  device.memory.release(device.usm.remove(address).mapped().block);
}

void give_back_after(const task_ptr& freed, device_state& device, void* address) {
  schedule_on_host({&freed, freed ? 1U : 0U}, nullptr, [&device, address] { give_back(device, address); });
}

} // namespace

async_pool::async_pool(context_impl& owner, device_state& where, alloc of, const pool_options& options, void* region)
    : context(owner.weak_from_this()), device(where), kind(of),
      maximum(region != nullptr     ? options.maximum
              : options.has_maximum ? round_up(options.maximum, granule)
                                    : PTRDIFF_MAX),
      m_is_fixed(region != nullptr), m_zeroes(options.zeroed), m_threshold(options.threshold) {
  if (!m_is_fixed) return;
  m_reserved = maximum;
  m_spares.push_back({static_cast<char*>(region), maximum});
}

std::shared_ptr<async_pool> async_pool::make(context_impl& owner, device_state& device, alloc kind,
                                             const pool_options& options, void* region) {
  const std::shared_ptr<async_pool> made(new async_pool(owner, device, kind, options, region));
  const std::lock_guard lock(pools().mutex);
  std::erase_if(pools().all, [](const auto& each) { return each.expired(); });
  pools().all.push_back(made);
  before_trimming = release_all_spares;
  return made;
}

std::shared_ptr<async_pool> async_pool::owner_of(void* address) {
  const std::lock_guard lock(pools().mutex);
  const auto found = pools().owners.find(address);
  if (found == pools().owners.end())
    fail(sycl::errc::invalid, "async_free: {} did not come from async_malloc, or was freed already", address);
  return found->second;
}

async_pool::~async_pool() {
  if (m_is_fixed) return;
  for (const block& each : m_spares) give_back_after(each.freed, device, each.address);
}

void async_pool::release_all_spares() noexcept {
  std::unique_lock lock(pools().mutex);
  const auto all = pools().all;
  lock.unlock();
  for (const auto& each : all)
    if (const auto alive = each.lock()) alive->trim(0);
}

template <typename Usable> std::optional<async_pool::block> async_pool::take_spare(std::size_t bytes, Usable usable) {
  auto best = m_spares.end();
  for (auto each = m_spares.begin(); each != m_spares.end(); ++each) {
    const bool fits = each->bytes >= bytes && each->bytes / most_oversize <= bytes;
    if (fits && (best == m_spares.end() || each->bytes < best->bytes) && usable(*each)) best = each;
  }
  if (best == m_spares.end()) return {};
  block taken = std::move(*best);
  m_spares.erase(best);
  return taken;
}

template <typename Usable>
std::optional<async_pool::block> async_pool::take_part(std::size_t bytes, Usable usable, task_list& after) {
  auto first = m_spares.begin();
  for (auto last = first; last != m_spares.end(); ++last) {
    if (last != first && std::prev(last)->address + std::prev(last)->bytes != last->address) first = last;
    if (!usable(*last)) {
      first = std::next(last);
      continue;
    }
    const std::size_t run = last->address + last->bytes - first->address;
    if (run < bytes) continue;
    // Only the region's own end can leave a run that is not a multiple of the granule.
    const block taken{first->address, std::min(round_up(bytes, granule), run)};
    for (const block& each : std::span(first, std::next(last)))
      if (each.freed) after.push_back(each.freed);
    last->address = taken.address + taken.bytes;
    last->bytes = run - taken.bytes;
    m_spares.erase(first, last->bytes == 0 ? std::next(last) : last);
    return taken;
  }
  return {};
}

async_pool::block async_pool::evict(std::size_t index) {
  block leaving = std::move(m_spares[index]);
  m_spares.erase(m_spares.begin() + static_cast<std::ptrdiff_t>(index));
  m_reserved -= leaving.bytes;
  return leaving;
}

async_pool::allocation async_pool::allocate(std::size_t bytes, const queue_impl& queue, task_list& after) {
  if (bytes > maximum) return {};
  const bool in_order = queue.properties.has_property<sycl::property::queue::in_order>();
  const auto usable = [&](block& spare) {
    // Each queue has an error sink of its own, so that tells which queue a task belongs to.
    return (spare.freed && in_order && spare.freed->errors == queue.errors) ||
           std::ranges::count(after, spare.freed) != 0 || is_over(spare.freed);
  };
  std::unique_lock lock(m_mutex);
  std::optional<block> taken =
      m_is_fixed ? take_part(bytes, usable, after) : take_spare(round_up(bytes, granule), usable);
  // A region cannot grow, so the last resort is to make the command follow some other frees.
  if (!taken && m_is_fixed) taken = take_part(bytes, [](block& /*spare*/) { return true; }, after);

  const bool grows = !taken;
  const std::size_t asked = bytes;
  if (grows) {
    bytes = round_up(bytes, granule);
    if (m_is_fixed || bytes > maximum - m_live_bytes) return {};
    std::vector<block> evicted;
    while (bytes > maximum - m_reserved) evicted.push_back(evict(0));
    m_reserved += bytes;
    m_live_bytes += bytes;
    // The device's pool may call `trim`.
    lock.unlock();
    const auto undo = [&] {
      const std::lock_guard again(m_mutex);
      m_reserved -= bytes;
      m_live_bytes -= bytes;
    };
    memory_block fresh;
    try {
      for (const block& each : evicted) give_back_after(each.freed, device, each.address);
      fresh = device.memory.allocate(memory_kind_of(kind), bytes, granule);
    } catch (...) {
      undo();
      throw;
    }
    if (fresh.address == nullptr) return undo(), allocation{};
    device.usm.add({fresh, bytes, kind, &device.device, context.lock(), true});
    taken = block{static_cast<char*>(fresh.address), bytes};
    lock.lock();
  } else {
    m_live_bytes += taken->bytes;
  }
  m_live.emplace(taken->address, taken->bytes);
  lock.unlock();

  if (active_checker != nullptr) active_checker->lend(taken->address, m_zeroes ? taken->bytes : asked, !m_is_fixed);
  const std::lock_guard registering(pools().mutex);
  pools().owners[taken->address] = shared_from_this();
  return {taken->address, grows && m_zeroes ? bytes : 0};
}

void async_pool::release(void* address, const task_ptr& freed) {
  {
    const std::lock_guard lock(pools().mutex);
    if (pools().owners.erase(address) == 0) fail(sycl::errc::invalid, "async_free: {} was freed already", address);
  }
  if (active_checker != nullptr && !m_is_fixed) active_checker->take_back(freed.get(), address);
  std::unique_lock lock(m_mutex);
  const block spare{static_cast<char*>(address), m_live.extract(address).mapped(), freed};
  m_live_bytes -= spare.bytes;
  m_spares.insert(m_is_fixed ? std::ranges::lower_bound(m_spares, spare.address, {}, &block::address) : m_spares.end(),
                  spare);
  const task_ptr due = next_trim();
  lock.unlock();
  if (due) trim_after(due);
}

task_ptr async_pool::next_trim() {
  if (m_trim_is_due || m_reserved <= m_threshold) return {};
  const auto unfinished = std::ranges::find_if(m_spares, [](const block& each) { return bool(each.freed); });
  m_trim_is_due = unfinished != m_spares.end();
  return m_trim_is_due ? unfinished->freed : task_ptr();
}

void async_pool::trim_after(const task_ptr& freed) {
  schedule_on_host({&freed, 1}, nullptr, [weak = weak_from_this(), freed] {
    const auto pool = weak.lock();
    if (!pool) return;
    std::unique_lock lock(pool->m_mutex);
    // If the task failed, a poll may not show that it has ended.
    for (block& each : pool->m_spares)
      if (each.freed == freed) each.freed = {};
    lock.unlock();
    pool->trim(pool->threshold());
    lock.lock();
    pool->m_trim_is_due = false;
    const task_ptr due = pool->next_trim();
    lock.unlock();
    if (due) pool->trim_after(due);
  });
}

void async_pool::trim(std::size_t kept) noexcept {
  if (m_is_fixed) return;
  std::vector<block> leaving;
  std::unique_lock lock(m_mutex);
  for (std::size_t i = m_spares.size(); i-- != 0 && m_reserved > kept;)
    if (is_over(m_spares[i].freed)) leaving.push_back(evict(i));
  lock.unlock();
  for (const block& each : leaving) give_back(device, each.address);
}

std::size_t async_pool::threshold() {
  const std::lock_guard lock(m_mutex);
  return m_threshold;
}

void async_pool::raise_threshold(std::size_t bytes) {
  const std::lock_guard lock(m_mutex);
  m_threshold = std::max(m_threshold, bytes);
}

std::size_t async_pool::reserved_bytes() {
  const std::lock_guard lock(m_mutex);
  return m_reserved;
}

std::size_t async_pool::used_bytes() {
  const std::lock_guard lock(m_mutex);
  std::size_t used = m_live_bytes;
  for (block& each : m_spares) used += is_over(each.freed) ? 0 : each.bytes;
  return used;
}

} // namespace falx::detail
