#include "backends/cuda/device.hpp"

#include "backends/cuda/allocations.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/stream.hpp"
#include "errors/fail.hpp"

#include <sys/sysinfo.h>

#include <utility>

namespace falx::backends::cuda {
namespace {

/// Of every allocation that the driver makes.
constexpr std::size_t driver_alignment = 256;
/// The most that one more byte can cost.
constexpr std::uint64_t driver_page_bytes = 2 << 20;
/// The part of the GPU's memory that may go to keeping allocations from touching.
constexpr std::uint64_t gap_share = 256;

/// CU_STREAM_LEGACY and CU_STREAM_PER_THREAD.
constexpr native_handle legacy_stream = 1;
constexpr native_handle per_thread_stream = 2;

std::uint64_t host_memory_bytes() {
  struct sysinfo facts{};
  sysinfo(&facts);
  return std::uint64_t{facts.totalram} * facts.mem_unit;
}

/// Null where there is not enough.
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

class cuda_device final : public device {
public:
  cuda_device(CUdevice handle, selection::device_description description)
      : m_description(std::move(description)), m_gpu(handle, m_description) {}

  const selection::device_description& description() const override { return m_description; }

  device_capabilities capabilities() const override { return {.sub_group_independent_forward_progress = true}; }

  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    kind = backing_of(kind);
    const std::size_t slack = alignment > driver_alignment ? alignment : 0;
    // The driver promises shared memory that it could never supply, and tries for long to pin what is not there.
    if (bytes > capacity(kind) || slack > capacity(kind)) return nullptr;
    const context_scope scope(m_gpu.primary);
    block made{.gap = slack == 0 ? reserve_gap(bytes) : 0};
    if (made.gap != 0) made.start = allocate_block(kind, bytes + 1);
    if (made.start == nullptr) {
      m_gap_bytes -= std::exchange(made.gap, 0);
      made.start = allocate_block(kind, std::max<std::size_t>(bytes + slack, 1));
    }
    if (made.start == nullptr) return nullptr;
    void* memory = slack == 0 ? made.start : __builtin_align_up(made.start, alignment);
    record_allocation(memory, bytes);
    const std::scoped_lock lock(m_blocks_mutex);
    m_blocks[memory] = made;
    return memory;
  }

  void release(memory_kind kind, void* memory, std::size_t /*bytes*/) override {
    if (forked()) return;
    const context_scope scope(m_gpu.primary);
    forget_allocation(memory);
    const block taken = take_block_of(memory);
    m_gap_bytes -= taken.gap;
    if (backing_of(kind) == memory_kind::host)
      FALX_CUDA(cuMemFreeHost, taken.start);
    else
      FALX_CUDA(cuMemFree_v2, address_of(taken.start));
  }

  std::unique_ptr<loaded_kernel> load(const kernel_source& source) override {
    const context_scope scope(m_gpu.primary);
    return std::make_unique<kernel>(m_gpu.primary, m_description, source);
  }

  std::uint64_t groups_per_compute_unit(loaded_kernel& loaded, std::uint64_t items,
                                        std::uint64_t local_bytes) override {
    const context_scope scope(m_gpu.primary);
    return static_cast<kernel&>(loaded).resident_blocks(items, local_bytes);
  }

  std::unique_ptr<stream> open_stream(native_handle adopted) override {
    return make_stream(m_gpu, reinterpret_cast<CUstream>(adopted));
  }

  partition_support partitions() override { return {}; }

  std::vector<std::unique_ptr<device>> split(const partition& /*request*/) override {
    fail(sycl::errc::feature_not_supported, "{} cannot be split into sub-devices", m_description.name);
  }

  native_handle native() override { return m_gpu.primary.device(); }

  native_handle native_context() override {
    CUcontext handle = m_gpu.primary.handle();
    FALX_CUDA(cuCtxSetCurrent, handle);
    return reinterpret_cast<native_handle>(handle);
  }

  held_native adopt_context(native_handle context) override {
    const auto handle = reinterpret_cast<CUcontext>(context);
    if (handle == nullptr || !is_on_this_gpu(handle) || handle != m_gpu.primary.handle()) return {};
    return {held_native(), handle};
  }

  /// The null stream is the default one of the calling thread's context, or failing that, of this GPU.
  native_handle adopt_queue(native_handle queue) override {
    CUcontext owner = nullptr;
    if (queue > per_thread_stream)
      FALX_CUDA(cuStreamGetCtx, reinterpret_cast<CUstream>(queue), &owner);
    else
      FALX_CUDA(cuCtxGetCurrent, &owner);
    if (queue == per_thread_stream)
      fail(sycl::errc::invalid, "make_queue: a queue is used by several threads, so it cannot be a per-thread stream");
    return owner == nullptr || is_on_this_gpu(owner) ? std::max(queue, legacy_stream) : 0;
  }

  std::optional<std::uint64_t> free_memory() override {
    const context_scope scope(m_gpu.primary);
    std::size_t free = 0;
    std::size_t total = 0;
    FALX_CUDA(cuMemGetInfo_v2, &free, &total);
    return free;
  }

  bool can_access(device& peer, bool atomics) override {
    refuse_after_fork();
    return cuda::can_access(m_gpu.primary.device(), static_cast<CUdevice>(peer.native()), atomics);
  }

  /// Open contexts always reach one another where they can, since copies between them depend on it.
  void set_peer_access(device& peer, bool enabled) override {
    if (!enabled) return;
    const context_scope scope(m_gpu.primary);
    const CUresult result = driver().cuCtxEnablePeerAccess(static_cast<cuda_device&>(peer).m_gpu.primary.handle(), 0);
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) check(result, "cuCtxEnablePeerAccess");
  }

private:
  /// What the driver gave.
  struct block {
    void* start = nullptr;
    std::uint64_t gap = 0; ///< Its part of `m_gap_bytes`.
  };

  /// Without concurrent managed access, as under WSL 2, the host faults on all managed memory while any kernel runs.
  /// SYCL forbids only touching what that kernel uses, so shared memory is pinned host memory there.
  memory_kind backing_of(memory_kind kind) const {
    const bool concurrent = (m_description.aspects & image::bit(sycl::aspect::usm_atomic_shared_allocations)) != 0;
    return kind == memory_kind::shared && !concurrent ? memory_kind::host : kind;
  }

  /// An allocation that starts where another ends is of no use to `apart_premise`, so they get a spare byte while that
  /// costs little. Returns the cost, or 0 for no such byte.
  std::uint64_t reserve_gap(std::uint64_t bytes) {
    const std::uint64_t cost = bytes % driver_alignment == 0 ? std::min(bytes, driver_page_bytes) : 0;
    if ((m_gap_bytes += cost) <= m_description.memory_bytes / gap_share) return cost;
    m_gap_bytes -= cost;
    return 0;
  }

  bool is_on_this_gpu(CUcontext context) const {
    const context_scope scope(context);
    CUdevice owner = 0;
    FALX_CUDA(cuCtxGetDevice, &owner);
    return owner == m_gpu.primary.device();
  }

  std::uint64_t capacity(memory_kind kind) const {
    return (kind == memory_kind::host ? 0 : m_description.memory_bytes) +
           (kind == memory_kind::device ? 0 : host_memory_bytes());
  }

  block take_block_of(void* memory) {
    const std::scoped_lock lock(m_blocks_mutex);
    const auto known = m_blocks.extract(memory);
    return known.empty() ? block{memory} : known.mapped();
  }

  selection::device_description m_description;
  gpu m_gpu;
  std::mutex m_blocks_mutex;
  std::map<void*, block> m_blocks; ///< By what the caller got.
  std::atomic<std::uint64_t> m_gap_bytes = 0;
};

} // namespace

std::unique_ptr<device> make_device(CUdevice handle, selection::device_description description) {
  return std::make_unique<cuda_device>(handle, std::move(description));
}

} // namespace falx::backends::cuda
