#pragma once

// Which processors share a NUMA node or a cache.

#include "backends/host/resources.hpp"
#include "selection/machine.hpp"

#include <array>

namespace falx::backends::host {

inline constexpr std::array affinity_domains{selection::affinity_domain::numa, selection::affinity_domain::l4_cache,
                                             selection::affinity_domain::l3_cache, selection::affinity_domain::l2_cache,
                                             selection::affinity_domain::l1_cache};

/// The layout of a set of processors. A list is empty if the machine lacks that kind of domain, or it is not known.
struct topology {
  /// All of the processors, with neighbours next to each other.
  cpu_list ordered;
  /// For each kind of domain, the processors in each one that has any.
  std::array<std::vector<cpu_list>, affinity_domains.size()> domains;

  const std::vector<cpu_list>& operator[](selection::affinity_domain kind) const {
    return domains[static_cast<std::size_t>(kind)];
  }
};

/// Opens hwloc, which takes milliseconds. If hwloc is not installed, the result has no domains.
topology locate(const cpu_list& cpus);

/// This is quick, because it does not open hwloc.
bool has_several_numa_nodes();

/// For each of the set's units, the processors that its thread may use: those of one NUMA node.
std::vector<cpu_list> slot_homes(const core_set& cores, const topology& layout);

} // namespace falx::backends::host
