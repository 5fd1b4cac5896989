#include "cli/binding.hpp"

#include "selection/pattern.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <bitset>
#include <fstream>

namespace falx::cli {
namespace {

/// Has the layout of Linux's affinity masks, and room for as many cores as Linux supports.
using core_mask = std::bitset<8192>;

core_mask affinity() {
  core_mask mask;
  sched_getaffinity(0, sizeof mask, reinterpret_cast<cpu_set_t*>(&mask));
  return mask;
}

void set_affinity(const core_mask& mask) {
  sched_setaffinity(0, sizeof mask, reinterpret_cast<const cpu_set_t*>(&mask));
}

/// Reads a list such as "0-15,32-47". False if the file is missing or empty.
bool add_cores(const std::string& path, std::set<unsigned>& cores) {
  std::string line;
  std::getline(std::ifstream(path), line);
  const selection::setting list(path, line);
  for (const std::string_view item : selection::terms(list.value, ',')) {
    const auto [first, last] = selection::parse_range(list, item);
    for (unsigned core = first; core <= last && core < core_mask().size(); ++core) cores.insert(core);
  }
  return !list.value.empty();
}

} // namespace

std::set<unsigned> cores_near(const std::vector<const selection::listed_device*>& devices, const std::string& sysfs) {
  std::set<unsigned> cores;
  for (const selection::listed_device* device : devices) {
    const selection::device_description& facts = *device->description;
    const bool known = !facts.pci_address.empty() &&
                       add_cores(fmt::format("{}/bus/pci/devices/{}/local_cpulist", sysfs, facts.pci_address), cores);
    if (!known && facts.numa_node)
      add_cores(fmt::format("{}/devices/system/node/node{}/cpulist", sysfs, *facts.numa_node), cores);
  }
  return cores;
}

void bind_unless_bound(const std::set<unsigned>& cores) {
  // To learn which cores the cgroup allows, ask for all of them: Linux grants just those.
  const core_mask present = affinity();
  set_affinity(core_mask().set());
  const bool bound = affinity() != present;

  core_mask wanted;
  for (const unsigned core : cores) wanted[core] = present[core];
  set_affinity(bound || wanted.none() ? present : wanted);
}

} // namespace falx::cli
