#include "backends/host/topology.hpp"

#include "support/shared_library.hpp"

#include <hwloc.h>

#include <algorithm>
#include <fstream>
#include <memory>

namespace falx::backends::host {
namespace {

// clang-format off
#define FALX_HWLOC_SYMBOLS(X)                                                                                          \
  X(hwloc_topology_init) X(hwloc_topology_set_flags) X(hwloc_topology_load) X(hwloc_topology_destroy)                  \
  X(hwloc_get_type_depth) X(hwloc_get_nbobjs_by_depth) X(hwloc_get_obj_by_depth) X(hwloc_bitmap_isset)
// clang-format on

struct hwloc_api {
  support::shared_library library{"libhwloc.so.15"};
  FALX_HWLOC_SYMBOLS(FALX_REQUIRED_SYMBOL)
};

constexpr std::array<hwloc_obj_type_t, affinity_domains.size()> domain_types{
    HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};

/// Groups processors by the hwloc objects of one type. Returns nothing unless every processor is in such an object. A
/// processor that two objects cover belongs to the first.
std::vector<cpu_list> group_by(const hwloc_api& api, hwloc_topology_t machine, hwloc_obj_type_t type, cpu_list rest) {
  std::vector<cpu_list> groups;
  const int depth = api.hwloc_get_type_depth(machine, type);
  for (unsigned i = 0; i < api.hwloc_get_nbobjs_by_depth(machine, depth); ++i) {
    const hwloc_const_cpuset_t covered = api.hwloc_get_obj_by_depth(machine, depth, i)->cpuset;
    cpu_list group;
    std::erase_if(rest, [&](unsigned cpu) {
      const bool inside = api.hwloc_bitmap_isset(covered, cpu) != 0;
      if (inside) group.push_back(cpu);
      return inside;
    });
    if (!group.empty()) groups.push_back(std::move(group));
  }
  return rest.empty() ? groups : std::vector<cpu_list>{};
}

topology read_topology(const hwloc_api& api, const cpu_list& cpus) {
  hwloc_topology_t machine = nullptr;
  if (api.hwloc_topology_init(&machine) != 0) return {};
  const std::unique_ptr<hwloc_topology, decltype(api.hwloc_topology_destroy)> owner(machine,
                                                                                    api.hwloc_topology_destroy);
  api.hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  if (api.hwloc_topology_load(machine) != 0) return {};

  topology layout;
  for (const cpu_list& single : group_by(api, machine, HWLOC_OBJ_PU, cpus)) layout.ordered.push_back(single.front());
  for (std::size_t kind = 0; kind < domain_types.size(); ++kind)
    layout.domains[kind] = group_by(api, machine, domain_types[kind], layout.ordered);
  return layout;
}

} // namespace

topology locate(const cpu_list& cpus) {
  try {
    return read_topology(hwloc_api{}, cpus);
  } catch (const support::library_error&) {
    return {};
  }
}

bool has_several_numa_nodes() {
  std::string nodes; // As in "0" or "0-3".
  std::ifstream("/sys/devices/system/node/has_cpu") >> nodes;
  return nodes.find_first_of(",-") != std::string::npos;
}

std::vector<cpu_list> slot_homes(const core_set& cores, const topology& layout) {
  const std::vector<cpu_list>& nodes = layout[selection::affinity_domain::numa];
  std::vector<cpu_list> homes(cores.units, cores.cpus);
  // Under a quota the processors are shared with others, and the system knows better which are free.
  if (cores.units < cores.cpus.size()) return homes;
  auto slot = homes.begin();
  for (const cpu_list& node : nodes) slot = std::fill_n(slot, node.size(), node);
  return homes;
}

} // namespace falx::backends::host
