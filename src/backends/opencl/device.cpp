#include "backends/opencl/device.hpp"

#include "backends/opencl/capabilities.hpp"
#include "backends/opencl/kernel.hpp"
#include "backends/opencl/query.hpp"
#include "backends/opencl/stream.hpp"
#include "errors/fail.hpp"

namespace falx::backends::opencl {
namespace {

using property_list = std::vector<cl_device_partition_property>;

/// Indexed by selection::affinity_domain.
constexpr cl_device_partition_property domain_bits[] = {
    CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE};

property_list properties_of(const partition& request) {
  if (request.how == partition::scheme::by_affinity_domain)
    return {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain_bits[static_cast<unsigned>(request.domain)], 0};
  const bool equally = request.how == partition::scheme::equally;
  property_list result{equally ? CL_DEVICE_PARTITION_EQUALLY : CL_DEVICE_PARTITION_BY_COUNTS};
  result.insert(result.end(), request.counts.begin(), request.counts.end());
  if (!equally) result.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  result.push_back(0);
  return result;
}

/// Returns null for a root device.
cl_device_id parent_of(cl_device_id part) {
  return FALX_OPENCL_QUERY(clGetDeviceInfo, part).get_or<cl_device_id>(CL_DEVICE_PARENT_DEVICE, nullptr);
}

/// How a sub-device was made. Of a list of counts, only its own is kept.
partition partition_of(cl_device_id part) {
  const auto ask = FALX_OPENCL_QUERY(clGetDeviceInfo, part);
  property_list given = ask.list<cl_device_partition_property>(CL_DEVICE_PARTITION_TYPE);
  given.resize(2);
  const auto* domain = std::ranges::find(domain_bits, given[1]);
  if (given[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN && domain != std::end(domain_bits))
    return {partition::scheme::by_affinity_domain, {}, static_cast<selection::affinity_domain>(domain - domain_bits)};
  return {given[0] == CL_DEVICE_PARTITION_EQUALLY ? partition::scheme::equally : partition::scheme::by_counts,
          {ask.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)}};
}

} // namespace

device::device(std::shared_ptr<platform_context> platform, cl_device_id id, device_facts facts)
    : m_platform(std::move(platform)), m_id(id), m_facts(std::move(facts)) {}

// A CPU's sub-device gets a context of its own, because those drivers accept only the exact devices that a context was
// created with. Nothing is lost by that, since their kernels reach all of the process's memory.
cl_context device::context() {
  if (m_sub_device == nullptr || !m_facts.shares_process_memory) return m_platform->get();
  const std::scoped_lock lock(m_mutex);
  if (m_own_context == nullptr) m_own_context = m_platform->open_for({&m_id, 1});
  return m_own_context.get();
}

device_capabilities device::capabilities() const { return capabilities_of(m_id, description()); }

void* device::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  // With its limit lifted, Intel's driver checks no size here, and would fail only when the memory is used.
  if (m_facts.is_intel_gpu && kind != memory_kind::host && bytes > description().limits.max_allocation_bytes)
    return nullptr;
  return m_platform->memory().allocate(m_facts.shares_process_memory ? m_root : m_id, kind, bytes, alignment);
}

void device::release(memory_kind, void* memory, std::size_t) { m_platform->memory().release(memory); }

std::unique_ptr<loaded_kernel> device::load(const kernel_source& source) {
  return std::make_unique<kernel>(*this, source);
}

std::unique_ptr<backends::stream> device::open_stream(native_handle adopted) {
  if (adopted == 0) return std::make_unique<stream>(*this, context(), make_queue(context(), m_id));
  const auto queue = reinterpret_cast<cl_command_queue>(adopted);
  const auto ask = FALX_OPENCL_QUERY(clGetCommandQueueInfo, queue);
  const auto its_context = ask.get<cl_context>(CL_QUEUE_CONTEXT);
  if (ask.get<cl_device_id>(CL_QUEUE_DEVICE) != m_id)
    fail(sycl::errc::invalid, "the OpenCL queue is of another device than {}", description().name);
  if (!m_facts.shares_process_memory && its_context != context())
    fail(sycl::errc::invalid,
         "the OpenCL queue is of a context that cannot reach Falx's memory on {}: make it in the one that "
         "sycl::get_native gives for the sycl::context",
         description().name);
  const bool in_order =
      (ask.get<cl_command_queue_properties>(CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  FALX_OPENCL(clRetainCommandQueue, queue);
  return std::make_unique<stream>(*this, its_context, owned_queue(queue), in_order);
}

partition_support device::partitions() {
  const auto ask = FALX_OPENCL_QUERY(clGetDeviceInfo, m_id);
  partition_support result{.max_sub_devices = ask.get_or<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0)};
  if (result.max_sub_devices < 2) return {};
  const property_list schemes = ask.list<cl_device_partition_property>(CL_DEVICE_PARTITION_PROPERTIES);
  result.equally = std::ranges::count(schemes, CL_DEVICE_PARTITION_EQUALLY) != 0;
  result.by_counts = std::ranges::count(schemes, CL_DEVICE_PARTITION_BY_COUNTS) != 0;
  const auto domains = ask.get_or<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 0);
  for (unsigned i = 0; i < std::size(domain_bits); ++i) {
    if ((domains & domain_bits[i]) == 0) continue;
    const partition trial{.how = partition::scheme::by_affinity_domain,
                          .domain = static_cast<selection::affinity_domain>(i)};
    cl_uint count = 0;
    if (driver().clCreateSubDevices(m_id, properties_of(trial).data(), 0, nullptr, &count) == CL_SUCCESS && count > 1)
      result.domains.push_back(trial.domain);
  }
  return result;
}

std::vector<std::unique_ptr<backends::device>> device::split(const partition& request) {
  std::vector<std::unique_ptr<backends::device>> parts;
  for (owned_device& handle : make_sub_devices(m_id, properties_of(request).data()))
    parts.push_back(make_part(std::move(handle)));
  return parts;
}

std::unique_ptr<backends::device> device::adopt_part(native_handle native, partition& origin) {
  auto part = reinterpret_cast<cl_device_id>(native);
  while (part != nullptr && parent_of(part) != m_id) part = parent_of(part);
  if (part == nullptr) return nullptr;
  origin = partition_of(part);
  FALX_OPENCL(clRetainDevice, part);
  return make_part(owned_device(part));
}

std::unique_ptr<device> device::make_part(owned_device handle) {
  auto part = std::make_unique<device>(m_platform, handle.get(), facts_of(handle.get()));
  part->m_root = m_root;
  part->m_sub_device = std::move(handle);
  return part;
}

} // namespace falx::backends::opencl
