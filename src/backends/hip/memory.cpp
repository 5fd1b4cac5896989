#include "backends/hip/memory.hpp"

#include "backends/common/system.hpp"

namespace falx::backends::hip {
namespace {

/// The alignment of every allocation that HIP makes.
constexpr std::size_t driver_alignment = 256;

/// Returns null if there is not enough memory.
void* allocate_block(memory_kind kind, std::size_t bytes) {
  void* start = nullptr;
  const auto made = [&](hipError_t result, std::string_view call) {
    return succeeded(result, call, {hipErrorOutOfMemory}) ? start : nullptr;
  };
  if (kind == memory_kind::device) return made(driver().hipMalloc(&start, bytes), "hipMalloc");
  if (kind == memory_kind::shared)
    return made(driver().hipMallocManaged(&start, bytes, hipMemAttachGlobal), "hipMallocManaged");
  constexpr unsigned flags = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
  return made(driver().hipHostMalloc(&start, bytes, flags), "hipHostMalloc");
}

} // namespace

void* memory::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  kind = backing_of(kind);
  const std::size_t slack = alignment > driver_alignment ? alignment : 0;
  // Managed memory is the host's until it migrates. HIP would overcommit it, and take long to fail to pin too much.
  const std::uint64_t capacity = kind == memory_kind::device ? m_description.memory_bytes : host_memory_bytes();
  if (bytes > capacity || slack > capacity) return nullptr;
  const context_scope scope(m_context);
  const relaxed_capture_scope relaxed;
  void* const start = allocate_block(kind, std::max<std::size_t>(bytes + slack, 1));
  if (start == nullptr || slack == 0) return start;
  void* const pointer = __builtin_align_up(start, alignment);
  const std::scoped_lock lock(m_mutex);
  m_starts[pointer] = start;
  return pointer;
}

void memory::release(memory_kind kind, void* pointer) {
  if (forked()) return;
  // Any GPU may be current, since HIP knows the owner.
  if (backing_of(kind) == memory_kind::host)
    FALX_HIP(hipHostFree, take_start_of(pointer));
  else
    FALX_HIP(hipFree, take_start_of(pointer));
}

memory_kind memory::backing_of(memory_kind kind) const {
  return kind == memory_kind::shared && !m_has_managed_memory ? memory_kind::host : kind;
}

void* memory::take_start_of(void* pointer) {
  const std::scoped_lock lock(m_mutex);
  const auto known = m_starts.extract(pointer);
  return known.empty() ? pointer : known.mapped();
}

} // namespace falx::backends::hip
