#include "backends/cuda/filler.hpp"

#include "backends/cuda/calls.hpp"
#include "backends/cuda/copies.hpp"
#include "backends/cuda/place.hpp"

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
static_assert(seed_bytes <= largest_asynchronous_upload);

fill_plan::method method_for(const void* start, std::size_t unit_bytes, std::uint64_t bytes) {
  if (is_word_at(start, unit_bytes)) return fill_plan::method::memset;
  const bool in_pairs = pair_bytes % unit_bytes == 0 && address_of(start) % pair_bytes == 0 && bytes > seed_bytes;
  return in_pairs ? fill_plan::method::kernel : fill_plan::method::copies;
}

} // namespace

fill_plan::fill_plan(void* start, std::span<const std::byte> pattern, std::uint64_t count)
    : destination(start), unit(shortest_unit(pattern)), bytes(pattern.size() * count),
      how(method_for(start, unit.size(), bytes)) {}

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
    return calls::set_words(plan.destination, plan.unit, plan.bytes / plan.unit.size(), stream);
  case fill_plan::method::kernel: return fill_by_kernel(plan, stream);
  case fill_plan::method::copies:
    return fill_by_copies<calls>(plan.destination, plan.unit, plan.bytes, stream, capturing);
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
  if (plan.bytes % pair_bytes != 0)
    write_by_value<calls>(static_cast<std::byte*>(plan.destination) + pairs * pair_bytes, plan.unit, stream);
}

} // namespace falx::backends::cuda
