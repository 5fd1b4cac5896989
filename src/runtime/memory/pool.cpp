#include "runtime/memory/pool.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/exit_flag.hpp"
#include "runtime/streams/stream.hpp"
#include "support/growing_list.hpp"
#include "support/optimisations.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

[[clang::no_destroy]] constinit growing_list<memory_pool*> all_pools;

/// A spare block may exceed the size that is asked for by that size divided by this.
constexpr std::size_t slack_divisor = 8;
/// Tiny blocks count as this much, which bounds their number.
constexpr std::size_t least_charge = 64 * 1024;
constexpr std::size_t most_retiring_blocks = 256;
/// How many blocks of the right size are tried for a request that needs a larger alignment than the usual.
constexpr int most_candidates = 32;

std::size_t charge(std::size_t bytes) { return std::max(bytes, least_charge); }

/// Other libraries and processes cannot make a pool free its blocks, so it keeps only a small share of the memory.
std::size_t limit_for(const selection::device_description& device) {
  if (!enabled(support::optimisation::memory_pool)) return 0;
  const std::size_t share = device.memory_bytes / 16;
  return device.type == selection::device_type::cpu ? std::min<std::size_t>(share, 256 << 20) : share;
}

struct stream_point {
  stream* where;
  marker_ptr after;
};

/// Returns the end of each busy stream of a platform. Any of its devices may be using a block, since host and shared
/// memory serve them all, and peers can reach device memory.
std::vector<stream_point> running_work(const platform_impl& platform) {
  std::vector<stream_point> points;
  for (stream* each : busy_list::busy_streams(&platform)) {
    try {
      if (marker_ptr end = each->marker_at_end(); end && !end->reached()) points.push_back({each, std::move(end)});
    } catch (const sycl::exception&) {
      each->finish_quietly();
    }
  }
  return points;
}

bool is_over(const stream_point& point) {
  try {
    return point.after->reached();
  } catch (const sycl::exception&) {
    // If the work failed, it is over, and the stream's queue reports that. If only the marker did, it may be running.
    return !point.after->has_failed() || point.where->progress().has_passed(point.after->position);
  }
}

void wait_until_over(const stream_point& point) {
  try {
    point.where->wait_for(*point.after);
  } catch (const sycl::exception&) {
    point.where->finish_quietly();
  }
}

/// Tries twice. A driver that refuses both times has failed or shut down, and frees the memory with its context.
void return_to_driver(backends::device& driver, const memory_block& block) noexcept {
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      return driver.release(block.kind, block.address, block.bytes);
    } catch (const sycl::exception&) {
    }
  }
}

} // namespace

struct memory_pool::retiring_block {
  memory_block block;
  std::vector<stream_point> users;
};

memory_pool::memory_pool(device_impl& owner) : device(owner), m_limit(limit_for(owner.description)) {
  all_pools.emplace(this);
}

memory_pool::~memory_pool() = default;

memory_block memory_pool::allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, device.description.limits.allocation_alignment);
  if (bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2) return {};
  if (active_checker != nullptr) {
    m_has_allocated = true;
    if (bytes > device.description.limits.max_allocation_bytes) return {};
    return {active_checker->allocate(kind, bytes, alignment), bytes, kind};
  }
  if (const memory_block reused = reuse(kind, bytes, alignment); reused.address != nullptr) return reused;
  void* address = device.backend.allocate(kind, bytes, alignment);
  m_has_allocated = true;
  if (address == nullptr) {
    trim_all_pools();
    address = device.backend.allocate(kind, bytes, alignment);
  }
  return {address, bytes, kind};
}

memory_block memory_pool::reuse(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) {
  // AddressSanitizer knows a block's size from when it was made, so on the host only that size will do.
  const bool exact = device.platform.backend.is_host;
  const std::lock_guard lock(m_mutex);
  collect_retired();
  const auto last = m_free.upper_bound({kind, exact ? bytes : bytes + bytes / slack_divisor});
  auto it = m_free.lower_bound({kind, bytes});
  for (int tried = 0; it != last && tried != most_candidates; ++it, ++tried) {
    if (reinterpret_cast<std::uintptr_t>(it->second) % alignment != 0) continue;
    const memory_block found{it->second, it->first.second, kind};
    m_free.erase(it);
    m_bytes -= charge(found.bytes);
    return found;
  }
  return {};
}

bool memory_pool::is_within(std::size_t limit) const {
  return m_bytes <= limit && m_retiring.size() <= most_retiring_blocks;
}

void memory_pool::collect_retired() {
  if (m_retiring.empty()) return;
  const auto in_use = std::ranges::find_if_not(
      m_retiring, [](const retiring_block& each) { return std::ranges::all_of(each.users, is_over); });
  for (auto it = m_retiring.begin(); it != in_use; ++it)
    m_free.emplace(block_key{it->block.kind, it->block.bytes}, it->block.address);
  m_retiring.erase(m_retiring.begin(), in_use);
}

void memory_pool::release(const memory_block& block) noexcept {
  if (block.address == nullptr) return;
  if (active_checker != nullptr) return active_checker->release(block.address);
  auto users = running_work(device.platform);
  const std::size_t limit = exiting() ? 0 : m_limit;
  {
    const std::lock_guard lock(m_mutex);
    m_bytes += charge(block.bytes);
    if (users.empty())
      m_free.emplace(block_key{block.kind, block.bytes}, block.address);
    else
      m_retiring.push_back({block, std::move(users)});
    if (is_within(limit)) return;
  }
  shrink_to(limit);
}

void memory_pool::trim() noexcept { shrink_to(0); }

void memory_pool::shrink_to(std::size_t limit) noexcept {
  for (;;) {
    std::unique_lock lock(m_mutex);
    collect_retired();
    if (is_within(limit)) return;
    retiring_block leaving;
    if (m_bytes > limit && !m_free.empty()) {
      const auto node = m_free.extract(std::prev(m_free.end()));
      leaving.block = {node.mapped(), node.key().second, node.key().first};
    } else {
      leaving = std::move(m_retiring.front());
      m_retiring.erase(m_retiring.begin());
    }
    m_bytes -= charge(leaving.block.bytes);
    lock.unlock();
    std::ranges::for_each(leaving.users, wait_until_over);
    return_to_driver(device.backend, leaving.block);
  }
}

void trim_all_pools() noexcept {
  if (const auto release_spares = before_trimming.load()) release_spares();
  for (memory_pool* each : all_pools) each->trim();
}

pooled_memory::pooled_memory(memory_pool& pool, std::size_t bytes, std::string_view purpose, std::size_t alignment)
    : m_pool(pool), m_block(pool.allocate(backends::memory_kind::device, bytes, alignment)) {
  if (m_block.address == nullptr)
    fail(sycl::errc::memory_allocation, "cannot allocate {} bytes for {} on {}, which has {} in all", bytes, purpose,
         pool.device.id, pool.device.description.memory_bytes);
  if (active_checker != nullptr) active_checker->describe(m_block.address, purpose);
}

pooled_memory::~pooled_memory() { m_pool.release(m_block); }

} // namespace falx::detail
