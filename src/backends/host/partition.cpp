#include "backends/host/partition.hpp"
#include "errors/fail.hpp"

namespace falx::backends::host {
namespace {

bool splits_by(const core_set& cores, const std::vector<cpu_list>& domains) {
  return domains.size() >= 2 && domains.size() <= cores.units;
}

/// Under a quota there are more processors than units, and each part gets its proportion of them.
std::vector<core_set> split_by_counts(const core_set& cores, const topology& layout,
                                      const std::vector<std::size_t>& counts) {
  const cpu_list& cpus = layout.ordered.empty() ? cores.cpus : layout.ordered;
  const auto boundary = [&](std::size_t units) { return cpus.data() + units * cpus.size() / cores.units; };
  std::vector<core_set> parts;
  std::size_t taken = 0;
  for (const std::size_t count : counts) {
    if (count == 0 || count > cores.units - taken)
      fail(sycl::errc::invalid, "cannot make a sub-device of {} compute units: {} of the device's {} are left", count,
           cores.units - taken, cores.units);
    parts.push_back({{boundary(taken), boundary(taken + count)}, static_cast<unsigned>(count)});
    taken += count;
  }
  return parts;
}

/// Each domain gets one compute unit, and then its proportion of the remaining units.
std::vector<core_set> split_by_domain(const core_set& cores, const std::vector<cpu_list>& domains) {
  if (!splits_by(cores, domains))
    fail(sycl::errc::feature_not_supported, "the host device does not split by that affinity domain");
  std::size_t spare_units = cores.units - domains.size();
  std::size_t spare_cpus = cores.cpus.size() - domains.size();
  std::vector<core_set> parts;
  for (const cpu_list& cpus : domains) {
    const std::size_t extra = spare_cpus == 0 ? 0 : spare_units * (cpus.size() - 1) / spare_cpus;
    parts.push_back({cpus, static_cast<unsigned>(1 + extra)});
    spare_units -= extra;
    spare_cpus -= cpus.size() - 1;
  }
  return parts;
}

} // namespace

partition_support supported_partitions(const core_set& cores, const topology& layout) {
  if (cores.units < 2) return {};
  partition_support support{.max_sub_devices = cores.units, .equally = true, .by_counts = true};
  for (const selection::affinity_domain kind : affinity_domains)
    if (splits_by(cores, layout[kind])) support.domains.push_back(kind);
  return support;
}

std::vector<core_set> split_cores(const core_set& cores, const topology& layout, const partition& request) {
  if (request.how == partition::scheme::by_affinity_domain) return split_by_domain(cores, layout[request.domain]);
  if (request.how == partition::scheme::by_counts) return split_by_counts(cores, layout, request.counts);
  const std::size_t each = request.counts.at(0);
  const std::size_t parts = each == 0 || each > cores.units ? 1 : cores.units / each;
  return split_by_counts(cores, layout, std::vector(parts, each));
}

} // namespace falx::backends::host
