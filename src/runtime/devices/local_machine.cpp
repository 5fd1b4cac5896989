#include "runtime/devices/local_machine.hpp"

#include "backends/discovery.hpp"
#include "runtime/common/checker.hpp"
#include "support/check.hpp"

#include <cstdlib>

namespace falx::detail {

local_machine::local_machine(const selection::settings& given) {
  for (const selection::setting& mask : given.vendor_masks) setenv(mask.name.c_str(), mask.value.c_str(), 0);
}

const selection::backend_description& local_machine::backend(const selection::backend_descriptor& which) {
  if (const auto known = m_backends.find(&which); known != m_backends.end()) return known->second;

  if (active_checker != nullptr && !which.is_host) return m_backends[&which];
  backends::discovery found = backends::discover(which);
  const selection::backend_description& known = m_backends[&which] = std::move(found.description);
  for (std::size_t platform = 0; platform < found.devices.size(); ++platform)
    for (std::size_t i = 0; i < found.devices[platform].size(); ++i)
      m_devices.push_back({&known.platforms.at(platform).devices.at(i), std::move(found.devices[platform][i])});
  return known;
}

std::vector<const selection::device_description*> local_machine::parts(const selection::device_description& whole) {
  const std::size_t index = index_of(whole);
  if (m_devices[index].parts) return *m_devices[index].parts;

  backends::device& driver = driver_of(whole);
  std::vector<const selection::device_description*> found;
  if (const auto domains = driver.partitions().domains; !domains.empty())
    for (auto& part : driver.split({backends::partition::scheme::by_affinity_domain, {}, domains.front()})) {
      found.push_back(&part->description());
      m_devices.push_back({found.back(), std::move(part)});
    }
  m_devices[index].parts = found;
  return found;
}

backends::device& local_machine::driver_of(const selection::device_description& described) const {
  return *m_devices[index_of(described)].driver;
}

std::size_t local_machine::index_of(const selection::device_description& described) const {
  for (std::size_t i = 0; i < m_devices.size(); ++i)
    if (m_devices[i].description == &described) return i;
  FALX_UNREACHABLE();
}

} // namespace falx::detail
