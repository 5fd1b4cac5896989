#include "runtime/memory/pool.hpp"

#include "errors/fail.hpp"
#include "runtime/device_state.hpp"
#include "runtime/process.hpp"
#include "support/optimisations.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

/// A block serves a request that is at most this fraction smaller.
constexpr std::size_t slack_divisor = 8;
/// Tiny blocks count as this much, which bounds their number.
constexpr std::size_t least_charge = 64 * 1024;
constexpr std::size_t most_retiring_blocks = 256;
/// How many blocks of the right size are tried for a request that needs a larger alignment than the usual.
constexpr int most_candidates = 32;

std::size_t charge(std::size_t bytes) { return std::max(bytes, least_charge); }

/// Other libraries and processes cannot make a pool give way, so it takes a small share.
std::size_t limit_for(const selection::device_description& device) {
  if (!enabled(support::optimisation::memory_pool)) return 0;
  const std::size_t share = device.memory_bytes / 16;
  return device.type == selection::device_type::cpu ? std::min<std::size_t>(share, 256 << 20) : share;
}

/// Any device of the platform may be using the memory: host and shared memory serve them all, and peers see the rest.
std::vector<stream_point> running_work(const platform_impl& platform) {
  std::vector<stream_point> points;
  for (device_state& state : used_devices()) {
    if (&state.device.platform != &platform) continue;
    for (stream* each : state.streams.busy()) {
      try {
        if (stream_point point = each->point_at_end(); !point.reached()) points.push_back(std::move(point));
      } catch (const sycl::exception&) {
        each->finish_quietly();
      }
    }
  }
  return points;
}

bool is_over(const stream_point& point) {
  try {
    return point.reached();
  } catch (const sycl::exception&) {
    // The stream's queue reports the failure.
    return true;
  }
}

void wait_until_over(const stream_point& point) {
  try {
    point.wait();
  } catch (const sycl::exception&) {
    point.where->finish_quietly();
  }
}

/// A driver that refuses twice has failed or shut down, and the memory goes with its context.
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

memory_pool::memory_pool(device_impl& device) : m_device(device), m_limit(limit_for(device.description)) {}
memory_pool::~memory_pool() = default;

memory_block memory_pool::allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, m_device.description.limits.allocation_alignment);
  if (bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2) return {};
  if (const memory_block reused = reuse(kind, bytes, alignment); reused.address != nullptr) return reused;
  void* address = m_device.backend.allocate(kind, bytes, alignment);
  m_has_allocated = true;
  if (address == nullptr) {
    give_back_pooled_memory();
    address = m_device.backend.allocate(kind, bytes, alignment);
  }
  return {address, bytes, kind};
}

memory_block memory_pool::reuse(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) {
  // AddressSanitizer knows a block's size from when it was made, so on the host only that size will do.
  const bool exact = m_device.platform.backend.is_host;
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

void memory_pool::collect_retired() {
  const auto in_use = std::ranges::find_if_not(
      m_retiring, [](const retiring_block& each) { return std::ranges::all_of(each.users, is_over); });
  for (auto it = m_retiring.begin(); it != in_use; ++it)
    m_free.emplace(block_key{it->block.kind, it->block.bytes}, it->block.address);
  m_retiring.erase(m_retiring.begin(), in_use);
}

void memory_pool::release(const memory_block& block) noexcept {
  if (block.address == nullptr) return;
  auto users = running_work(m_device.platform);
  {
    const std::lock_guard lock(m_mutex);
    m_bytes += charge(block.bytes);
    if (users.empty())
      m_free.emplace(block_key{block.kind, block.bytes}, block.address);
    else
      m_retiring.push_back({block, std::move(users)});
  }
  shrink_to(exiting() ? 0 : m_limit);
}

void memory_pool::give_back() noexcept { shrink_to(0); }

void memory_pool::shrink_to(std::size_t limit) noexcept {
  for (;;) {
    std::unique_lock lock(m_mutex);
    collect_retired();
    if (m_bytes <= limit && m_retiring.size() <= most_retiring_blocks) return;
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
    return_to_driver(m_device.backend, leaving.block);
  }
}

void give_back_pooled_memory() noexcept {
  for (device_state& state : used_devices()) state.memory.give_back();
}

pooled_memory::pooled_memory(device_state& device, std::size_t bytes, std::string_view purpose, std::size_t alignment)
    : m_device(device), m_block(device.memory.allocate(backends::memory_kind::device, bytes, alignment)) {
  if (m_block.address == nullptr)
    fail(sycl::errc::memory_allocation, "cannot allocate {} bytes for {} on {}, which has {} in all", bytes, purpose,
         device.device.id, device.device.description.memory_bytes);
}

pooled_memory::~pooled_memory() { m_device.memory.release(m_block); }

} // namespace falx::detail
