#include "backends/cuda/memory.hpp"

#include "backends/common/system.hpp"
#include "backends/cuda/allocations.hpp"
#include "support/pages.hpp"

#include <utility>

namespace falx::backends::cuda {
namespace {

/// The alignment of every allocation that the driver makes.
constexpr std::size_t driver_alignment = 256;
/// The driver rounds large allocations up to this, so it is the most that one more byte can cost.
constexpr std::uint64_t driver_page_bytes = 2 << 20;
/// At most 1/256 of the GPU's memory goes to gaps between allocations.
constexpr std::uint64_t gap_share = 256;

/// Returns null if there is not enough memory.
void* allocate_block(memory_kind kind, std::size_t bytes) {
  const auto succeeded = [](CUresult result, std::string_view call) {
    if (result != CUDA_ERROR_OUT_OF_MEMORY) check(result, call);
    return result == CUDA_SUCCESS;
  };
  if (kind == memory_kind::host) {
    void* memory = nullptr;
    const unsigned flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return succeeded(driver().cuMemHostAlloc(&memory, bytes, flags), "cuMemHostAlloc") ? memory : nullptr;
  }
  CUdeviceptr address = 0;
  const bool made =
      kind == memory_kind::device
          ? succeeded(driver().cuMemAlloc_v2(&address, bytes), "cuMemAlloc_v2")
          : succeeded(driver().cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL), "cuMemAllocManaged");
  return made ? reinterpret_cast<void*>(address) : nullptr;
}

} // namespace

void* memory::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  kind = backing_of(kind);
  const bool takes_advice = kind == memory_kind::shared && m_managed.is_concurrent;
  const std::size_t own_page = takes_advice && m_results.wants(bytes) ? support::system_page_bytes() : 0;
  alignment = std::max(alignment, own_page);
  const std::size_t slack = alignment > driver_alignment ? alignment + own_page : 0;
  // Refuse these here: the driver would overcommit shared memory, and spend a long time failing to pin host memory.
  if (bytes > capacity(kind) || slack > capacity(kind)) return nullptr;
  const context_scope scope(m_context);
  block made{.gap = slack == 0 ? reserve_gap(bytes) : 0};
  if (made.gap != 0) made.start = allocate_block(kind, bytes + 1);
  if (made.start == nullptr) {
    m_gap_bytes -= std::exchange(made.gap, 0);
    made.start = allocate_block(kind, std::max<std::size_t>(bytes + slack, 1));
  }
  if (made.start == nullptr) return nullptr;
  void* pointer = slack == 0 ? made.start : __builtin_align_up(made.start, alignment);
  record_allocation(pointer, bytes);
  if (own_page != 0) m_results.add(pointer);
  const std::scoped_lock lock(m_blocks_mutex);
  m_blocks[pointer] = made;
  return pointer;
}

void memory::release(memory_kind kind, void* pointer) {
  if (forked()) return;
  const context_scope scope(m_context);
  m_results.remove(pointer);
  forget_allocation(pointer);
  const block taken = take_block_of(pointer);
  m_gap_bytes -= taken.gap;
  if (backing_of(kind) == memory_kind::host)
    FALX_CUDA(cuMemFreeHost, taken.start);
  else
    FALX_CUDA(cuMemFree_v2, address_of(taken.start));
}

memory_kind memory::backing_of(memory_kind kind) const {
  return kind == memory_kind::shared && !m_managed.backs_shared_memory ? memory_kind::host : kind;
}

// A pointer to where one allocation starts and another ends could belong to either, which rules out a kernel's noalias
// version. So an allocation gets a spare byte while that costs little. Returns the cost, or 0 for no spare byte.
std::uint64_t memory::reserve_gap(std::uint64_t bytes) {
  const std::uint64_t cost = bytes % driver_alignment == 0 ? std::min(bytes, driver_page_bytes) : 0;
  if ((m_gap_bytes += cost) <= m_description.memory_bytes / gap_share) return cost;
  m_gap_bytes -= cost;
  return 0;
}

std::uint64_t memory::capacity(memory_kind kind) const {
  if (kind == memory_kind::host) return host_memory_bytes();
  // Managed memory can spill from the GPU only by page faults, and only if the host has memory of its own.
  const bool spills = kind == memory_kind::shared && m_managed.is_concurrent && !m_description.integrated;
  return m_description.memory_bytes + (spills ? host_memory_bytes() : 0);
}

memory::block memory::take_block_of(void* pointer) {
  const std::scoped_lock lock(m_blocks_mutex);
  const auto known = m_blocks.extract(pointer);
  return known.empty() ? block{pointer} : known.mapped();
}

} // namespace falx::backends::cuda
