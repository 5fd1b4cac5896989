#include "backends/cuda/filler.hpp"

#include "backends/cuda/copies.hpp"
#include "backends/cuda/place.hpp"
#include "support/optimisations.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace falx::backends::cuda {
namespace {

/// Writes `pairs` 16-byte units, each the words `low` and `high`.
constexpr std::string_view fill_ptx = R"(
.version 7.0
.target sm_60
.address_size 64
.visible .entry falx_fill(.param .u64 destination, .param .u64 low, .param .u64 high, .param .u64 pairs) {
  .reg .pred %done;
  .reg .u32 %block, %width, %thread;
  .reg .u64 %index, %pairs, %address, %low, %high;
  mov.u32 %block, %ctaid.x;
  mov.u32 %width, %ntid.x;
  mov.u32 %thread, %tid.x;
  cvt.u64.u32 %index, %thread;
  mad.wide.u32 %index, %block, %width, %index;
  ld.param.u64 %pairs, [pairs];
  setp.ge.u64 %done, %index, %pairs;
  @%done ret;
  ld.param.u64 %address, [destination];
  ld.param.u64 %low, [low];
  ld.param.u64 %high, [high];
  cvta.to.global.u64 %address, %address;
  mad.lo.u64 %address, %index, 16, %address;
  st.global.v2.u64 [%address], {%low, %high};
  ret;
}
)";

constexpr std::uint64_t pair_bytes = 16;
constexpr unsigned fill_block_size = 512;
constexpr std::uint64_t seed_bytes = largest_asynchronous_upload;

/// Returns the first 1, 2, 4, 8 or 16 bytes if the pattern only repeats those, and otherwise the whole pattern.
std::span<const std::byte> shortest_unit(std::span<const std::byte> pattern) {
  if (!enabled(support::optimisation::short_patterns)) return pattern;
  for (std::size_t size = 1; size <= pair_bytes && pattern.size() % size == 0; size *= 2)
    if (std::equal(pattern.begin() + size, pattern.end(), pattern.begin())) return pattern.first(size);
  return pattern;
}

template <typename Word> Word word_of(std::span<const std::byte> unit) {
  Word word;
  std::memcpy(&word, unit.data(), sizeof word);
  return word;
}

/// The unit has 1, 2 or 4 bytes, and the destination is aligned to that.
void set_words(CUdeviceptr start, std::span<const std::byte> unit, std::uint64_t count, CUstream stream) {
  if (unit.size() == 1)
    FALX_CUDA(cuMemsetD8Async, start, word_of<std::uint8_t>(unit), count, stream);
  else if (unit.size() == 2)
    FALX_CUDA(cuMemsetD16Async, start, word_of<std::uint16_t>(unit), count, stream);
  else
    FALX_CUDA(cuMemsetD32Async, start, word_of<std::uint32_t>(unit), count, stream);
}

/// Writes the unit once, as the arguments of commands, so that the driver reads no memory of ours. Returns its size.
std::uint64_t write_by_value(CUdeviceptr start, std::span<const std::byte> unit, CUstream stream) {
  for (std::size_t done = 0; done < unit.size();) {
    const std::size_t size = (start + done) % 4 == 0 && unit.size() - done >= 4 ? 4 : 1;
    set_words(start + done, unit.subspan(done, size), 1, stream);
    done += size;
  }
  return unit.size();
}

/// Sends the first copies of the unit from the host, and returns their size. The driver has read them on return.
std::uint64_t upload_seed(const fill_plan& plan, CUstream stream) {
  const std::uint64_t units = std::max<std::uint64_t>(seed_bytes / plan.unit.size(), 1);
  std::vector<std::byte> seed(std::min(plan.bytes, units * plan.unit.size()));
  for (auto at = seed.begin(); at != seed.end();) at = std::ranges::copy(plan.unit, at).out;
  FALX_CUDA(cuMemcpyAsync, address_of(plan.destination), address_of(seed.data()), seed.size(), stream);
  return seed.size();
}

/// Writes the first units, and then doubles them with device copies. During a capture the first unit is written by
/// value, because a captured upload would read its source again at each replay.
void fill_by_copies(const fill_plan& plan, CUstream stream, bool capturing) {
  const CUdeviceptr start = address_of(plan.destination);
  std::uint64_t done = capturing ? write_by_value(start, plan.unit, stream) : upload_seed(plan, stream);
  for (; done < plan.bytes; done *= 2)
    FALX_CUDA(cuMemcpyAsync, start + done, start, std::min(done, plan.bytes - done), stream);
}

fill_plan::method method_for(CUdeviceptr start, std::size_t unit_bytes, std::uint64_t bytes) {
  if (4 % unit_bytes == 0 && start % unit_bytes == 0) return fill_plan::method::memset;
  const bool in_pairs = pair_bytes % unit_bytes == 0 && start % pair_bytes == 0 && bytes > seed_bytes;
  return in_pairs ? fill_plan::method::kernel : fill_plan::method::copies;
}

} // namespace

fill_plan::fill_plan(void* start, std::span<const std::byte> pattern, std::uint64_t count)
    : destination(start), unit(shortest_unit(pattern)), bytes(pattern.size() * count),
      how(method_for(address_of(start), unit.size(), bytes)) {}

bool fill_plan::waits_for_stream() const {
  if (how != method::copies) return false;
  const place where = place_of(destination);
  return unit.size() > seed_bytes || where == place::pageable || where == place::pinned;
}

void filler::load_kernel() {
  const std::scoped_lock lock(m_mutex);
  if (m_module == nullptr) m_module = std::make_unique<module>(m_context, fill_ptx);
  if (m_function == nullptr) m_function = m_module->function("falx_fill");
}

void filler::fill(const fill_plan& plan, CUstream stream, bool capturing) {
  switch (plan.how) {
  case fill_plan::method::memset:
    return set_words(address_of(plan.destination), plan.unit, plan.bytes / plan.unit.size(), stream);
  case fill_plan::method::kernel: return fill_by_kernel(plan, stream);
  case fill_plan::method::copies: return fill_by_copies(plan, stream, capturing);
  }
}

void filler::fill_by_kernel(const fill_plan& plan, CUstream stream) {
  CUdeviceptr destination = address_of(plan.destination);
  auto low = word_of<std::uint64_t>(plan.unit);
  auto high = word_of<std::uint64_t>(plan.unit.last(sizeof low));
  std::uint64_t pairs = plan.bytes / pair_bytes;
  void* parameters[] = {&destination, &low, &high, &pairs};
  FALX_CUDA(cuLaunchKernel, m_function, (pairs - 1) / fill_block_size + 1, 1, 1, fill_block_size, 1, 1, 0, stream,
            parameters, nullptr);
  if (plan.bytes % pair_bytes != 0) write_by_value(destination + pairs * pair_bytes, plan.unit, stream);
}

} // namespace falx::backends::cuda
