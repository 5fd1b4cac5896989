#include "runtime/dispatch/workspace.hpp"

#include "runtime/common/checker.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::detail {

void workspace::grow(memory_pool& pool, stream& user, std::size_t bytes) {
  constexpr std::size_t least_bytes = 64 * 1024;
  const std::size_t wanted = std::bit_ceil(std::max(bytes, least_bytes));
  // These two are destroyed after the turn, since freeing may wait for running work too.
  pooled_memory fresh(pool, wanted, "a kernel's working memory");
  if (active_checker != nullptr) active_checker->mark_scratch(fresh.address());
  std::vector<pooled_memory> outgrown;
  const stream::turn turn(user);
  if (m_bytes >= bytes) return;
  if (!user.is_exposed()) outgrown.swap(m_blocks);
  m_blocks.push_back(std::move(fresh));
  m_known_contents.clear();
  m_bytes = wanted;
}

void workspace::release() noexcept {
  m_blocks.clear();
  m_known_contents.clear();
  m_bytes = 0;
}

void scratch_memory::supply(std::size_t offset, std::span<std::byte> arguments, backends::stream& driver) {
  char* const start = address();
  std::memcpy(&arguments[offset], &start, sizeof start);
  if (!m_known_contents.empty()) return;
  // Each kernel leaves the counters at zero, so one fill is enough, provided that it runs now and is not captured.
  constexpr std::array<std::byte, 4> zeros{};
  driver.fill(start, zeros, scratch_counter_bytes / zeros.size());
  if (!driver.is_capturing()) m_known_contents.resize(scratch_counter_bytes);
}

void constant_memory::supply(const kernel_launch& launch, std::span<std::byte> arguments, backends::stream& driver,
                             bool cached) {
  const kernel_record& kernel = launch.kernel->record;
  const auto values = arguments.last(kernel.constant_bytes);
  if (!cached || !std::ranges::equal(values, m_known_contents)) {
    m_known_contents.clear();
    driver.fill(address(), values, 1);
    m_known_contents.assign(values.begin(), values.end());
  }
  for (const bound_variable& constant : kernel.constants) {
    const char* const value = address() + constant.value_offset;
    std::memcpy(&arguments[constant.pointer_offset], &value, sizeof value);
  }
}

void kernel_workspace::reserve(memory_pool& pool, stream& user, const kernel_launch& launch) {
  if (launch.scratch_offset) m_scratch.reserve(pool, user, scratch_counter_bytes + launch.scratch_bytes);
  if (launch.cooperative) m_root_barrier.reserve(pool, user, scratch_counter_bytes);
  m_constants.reserve(pool, user, launch.kernel->record.constant_bytes);
}

void kernel_workspace::supply(const kernel_launch& launch, std::span<std::byte> arguments, backends::stream& driver,
                              bool cached) {
  if (!launch.kernel->record.constants.empty()) m_constants.supply(launch, arguments, driver, cached);
  if (launch.scratch_offset) m_scratch.supply(*launch.scratch_offset, arguments, driver);
  if (launch.cooperative)
    if (const auto offset = launch.kernel->record.offset_of(image::runtime_value::root_barrier))
      m_root_barrier.supply(*offset, arguments, driver);
}

void kernel_workspace::release() noexcept {
  m_scratch.release();
  m_root_barrier.release();
  m_constants.release();
}

} // namespace falx::detail
