#include "backends/cuda/device.hpp"

#include "backends/cuda/capture.hpp"
#include "backends/cuda/interop.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/textures.hpp"
#include "errors/fail.hpp"

#include <utility>

namespace falx::backends::cuda {
namespace {

class cuda_device final : public device {
public:
  cuda_device(CUdevice handle, selection::device_description description, managed_rules managed)
      : m_description(std::move(description)), m_gpu(handle, m_description, managed) {}

  const selection::device_description& description() const override { return m_description; }

  device_capabilities capabilities() const override { return {.sub_group_independent_forward_progress = true}; }

  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    return m_memory.allocate(kind, bytes, alignment);
  }

  void release(memory_kind kind, void* pointer, std::size_t /*bytes*/) override { m_memory.release(kind, pointer); }

  void expect_host_read(const void* result) override {
    if (!m_gpu.results.may_move(result)) return;
    const context_scope scope(m_gpu.primary);
    m_gpu.results.move_to_host(result);
  }

  std::unique_ptr<loaded_kernel> load(const kernel_source& source) override {
    const context_scope scope(m_gpu.primary);
    return std::make_unique<kernel>(m_gpu, source);
  }

  std::uint64_t groups_per_compute_unit(loaded_kernel& loaded, std::uint64_t items,
                                        std::uint64_t local_bytes) override {
    const context_scope scope(m_gpu.primary);
    if (auto* users = dynamic_cast<native_kernel*>(&loaded)) return users->resident_blocks(items, local_bytes);
    return static_cast<kernel&>(loaded).resident_blocks(items, local_bytes);
  }

  bool launches_cooperatively() override {
    refuse_after_fork();
    return attribute(m_gpu.primary.device(), CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0;
  }

  std::unique_ptr<stream> open_stream(native_handle adopted) override {
    return make_stream(m_gpu, reinterpret_cast<CUstream>(adopted));
  }

  std::unique_ptr<stream> open_high_priority_stream() override { return make_high_priority_stream(m_gpu); }

  std::shared_ptr<const graph> make_graph(const graph_plan& plan, const graph* earlier) override {
    return capture_plan(m_gpu, plan, static_cast<const captured_graph*>(earlier));
  }

  bool suits_graph(const graph_plan& plan) override {
    const context_scope scope(m_gpu.primary);
    return !blocks_launch(plan);
  }

  std::shared_ptr<const graph> capture(const std::function<void(native_capture&)>& describe) override {
    return capture_native(m_gpu, describe);
  }

  partition_support partitions() override { return {}; }

  std::vector<std::unique_ptr<device>> split(const partition& /*request*/) override {
    fail(sycl::errc::feature_not_supported, "{} cannot be split into sub-devices", m_description.name);
  }

  backends::interop& interop() override { return m_interop; }

  std::optional<std::uint64_t> free_memory() override {
    const context_scope scope(m_gpu.primary);
    std::size_t free = 0;
    std::size_t total = 0;
    FALX_CUDA(cuMemGetInfo_v2, &free, &total);
    return free;
  }

  bool can_access(device& peer, bool atomics) override {
    refuse_after_fork();
    return cuda::can_access(m_gpu.primary.device(), static_cast<cuda_device&>(peer).m_gpu.primary.device(), atomics);
  }

  /// Disabling does nothing. Open contexts keep peer access wherever it is possible, because direct copies need it.
  void set_peer_access(device& peer, bool enabled) override {
    if (!enabled) return;
    const context_scope scope(m_gpu.primary);
    const CUresult result = driver().cuCtxEnablePeerAccess(static_cast<cuda_device&>(peer).m_gpu.primary.handle(), 0);
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) check(result, "cuCtxEnablePeerAccess");
  }

  texture_units* textures() override { return m_textures.get(); }

private:
  selection::device_description m_description;
  gpu m_gpu;
  memory m_memory{m_gpu.primary, m_description, m_gpu.results, m_gpu.managed};
  cuda::interop m_interop{m_gpu.primary, m_gpu.batches};
  std::unique_ptr<texture_units> m_textures = make_texture_units(m_gpu.primary);
};

} // namespace

std::unique_ptr<device> make_device(CUdevice handle, selection::device_description description, managed_rules managed) {
  return std::make_unique<cuda_device>(handle, std::move(description), managed);
}

} // namespace falx::backends::cuda
