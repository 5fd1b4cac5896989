#include "backends/hip/device.hpp"

#include "backends/hip/interop.hpp"
#include "backends/hip/kernel.hpp"
#include "backends/hip/memory.hpp"
#include "backends/hip/stream.hpp"
#include "errors/fail.hpp"

namespace falx::backends::hip {
namespace {

class hip_device final : public device {
public:
  explicit hip_device(device_facts facts) : m_facts(std::move(facts)) {}

  const selection::device_description& description() const override { return m_facts.description; }

  void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    return m_memory.allocate(kind, bytes, alignment);
  }

  void release(memory_kind kind, void* pointer, std::size_t /*bytes*/) override { m_memory.release(kind, pointer); }

  std::unique_ptr<loaded_kernel> load(const kernel_source& source) override {
    const context_scope scope(m_gpu.context);
    return std::make_unique<kernel>(m_modules.find(source.module, std::string(source.code.symbol)), description(),
                                    source);
  }

  std::uint64_t groups_per_compute_unit(loaded_kernel& loaded, std::uint64_t items,
                                        std::uint64_t local_bytes) override {
    const context_scope scope(m_gpu.context);
    return static_cast<function&>(loaded).resident_blocks(items, local_bytes);
  }

  bool launches_cooperatively() override { return m_facts.launches_cooperatively; }

  std::unique_ptr<stream> open_stream(native_handle adopted) override {
    if (adopted == 0) return make_stream(m_gpu);
    return adopt_stream(m_gpu, adopted == null_stream ? nullptr : reinterpret_cast<hipStream_t>(adopted));
  }

  std::unique_ptr<stream> open_high_priority_stream() override { return make_high_priority_stream(m_gpu); }

  partition_support partitions() override { return {}; }

  std::vector<std::unique_ptr<device>> split(const partition& /*request*/) override {
    fail(sycl::errc::feature_not_supported, "{} cannot be split into sub-devices", description().name);
  }

  backends::interop& interop() override { return m_interop; }

  std::optional<std::uint64_t> free_memory() override {
    const context_scope scope(m_gpu.context);
    std::size_t free = 0;
    std::size_t total = 0;
    FALX_HIP(hipMemGetInfo, &free, &total);
    return free;
  }

  bool can_access(device& peer, bool atomics) override {
    calls::refuse_after_fork();
    if (&peer == this) return true;
    const auto has = [&](hipDeviceP2PAttr which) {
      int supported = 0;
      FALX_HIP(hipDeviceGetP2PAttribute, &supported, which, m_facts.ordinal, ordinal_of(peer));
      return supported != 0;
    };
    // The second describes only the link, which may be there although the peer's memory is out of reach.
    return has(hipDevP2PAttrAccessSupported) && (!atomics || has(hipDevP2PAttrNativeAtomicSupported));
  }

  /// Only kernels need this, since HIP copies between any two GPUs. Disabling does nothing, as on CUDA.
  void set_peer_access(device& peer, bool enabled) override {
    if (!enabled || &peer == this) return;
    const context_scope scope(m_gpu.context);
    succeeded(driver().hipDeviceEnablePeerAccess(ordinal_of(peer), 0), "hipDeviceEnablePeerAccess",
              {hipErrorPeerAccessAlreadyEnabled});
  }

private:
  static int ordinal_of(device& peer) { return static_cast<hip_device&>(peer).m_facts.ordinal; }

  device_facts m_facts;
  gpu m_gpu{*this, {m_facts.ordinal}};
  memory m_memory{m_gpu.context, m_facts.description, m_facts.has_managed_memory};
  module_cache m_modules{m_gpu.context};
  hip::interop m_interop{m_gpu.context, m_modules, m_facts.description.limits.sub_group_sizes.front()};
};

} // namespace

std::unique_ptr<device> make_device(device_facts facts) { return std::make_unique<hip_device>(std::move(facts)); }

} // namespace falx::backends::hip
