#include "backends/opencl/context.hpp"

#include "support/driver_scope.hpp"

#include <algorithm>

namespace falx::backends::opencl {

void platform_context::include(cl_device_id device, const device_facts& facts) {
  // In the flat hierarchy, the tiles of one card are listed as devices that have the same address.
  const std::string& address = facts.description.pci_address;
  const auto sibling = address.empty() ? m_listed.end() : std::ranges::find(m_listed, address, &member::pci_address);
  m_listed.push_back({device, sibling != m_listed.end() ? sibling->card : device, address, facts.has_tiles});
  m_traits.has_intel_gpu |= facts.is_intel_gpu;
  m_traits.usual_allocation_bytes = std::min(m_traits.usual_allocation_bytes, facts.usual_allocation_bytes);
  m_traits.intel_usm &= facts.intel_usm;
  m_traits.reached_unannounced &= facts.shares_process_memory;
  m_traits.atomics &= (facts.description.aspects & image::bit(sycl::aspect::usm_atomic_shared_allocations)) != 0;
}

owned_context platform_context::open_for(std::span<const cl_device_id> devices) const {
  const support::driver_scope starting;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(m_platform),
                                              0};
  return owned_context(
      FALX_OPENCL_CREATE(clCreateContext, properties, devices.size(), devices.data(), nullptr, nullptr));
}

// The driver gives the same handles whenever a device is split, so these are the ones that the program will get.
void platform_context::add_tiles() {
  constexpr cl_device_partition_property by_tile[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                                      CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0};
  m_opened.tiles.clear();
  m_opened.members = m_listed;
  for (const member& whole : m_listed) {
    if (!whole.has_tiles) continue;
    for (owned_device& tile : make_sub_devices(whole.id, by_tile)) {
      m_opened.members.push_back({tile.get(), whole.card});
      m_opened.tiles.push_back(std::move(tile));
    }
  }
}

platform_context::opened& platform_context::open() {
  if (m_is_open.load(std::memory_order_acquire)) return m_opened;
  const std::scoped_lock lock(m_mutex);
  if (m_opened.memory == nullptr) {
    add_tiles();
    std::vector<cl_device_id> devices;
    for (const member& each : m_opened.members) devices.push_back(each.id);
    m_opened.context = open_for(devices);
    m_opened.memory = make_memory(m_platform, m_opened.context.get(), m_traits);
    m_is_open.store(true, std::memory_order_release);
  }
  return m_opened;
}

bool platform_context::has_separate_cards() const {
  return m_traits.has_intel_gpu &&
         std::ranges::any_of(m_listed, [&](const member& each) { return each.card != m_listed.front().card; });
}

cl_device_id platform_context::card_of(cl_device_id device) {
  const std::vector<member>& members = open().members;
  const auto found = std::ranges::find(members, device, &member::id);
  return found != members.end() ? found->card : nullptr;
}

std::vector<owned_device> make_sub_devices(cl_device_id whole, const cl_device_partition_property* properties) {
  cl_uint count = 0;
  FALX_OPENCL(clCreateSubDevices, whole, properties, 0, nullptr, &count);
  std::vector<cl_device_id> ids(count);
  FALX_OPENCL(clCreateSubDevices, whole, properties, count, ids.data(), nullptr);
  return std::vector<owned_device>(ids.begin(), ids.end());
}

owned_queue make_queue(cl_context context, cl_device_id device) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  return owned_queue(FALX_OPENCL_CREATE(clCreateCommandQueueWithProperties, context, device, properties));
}

owned_context retain(cl_context context) {
  FALX_OPENCL(clRetainContext, context);
  return owned_context(context);
}

} // namespace falx::backends::opencl
