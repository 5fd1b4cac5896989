#pragma once

// How much of the machine this process may use.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace falx::backends::host {

/// The operating system's numbers for logical processors.
using cpu_list = std::vector<unsigned>;

struct core_set {
  cpu_list cpus;
  /// How many threads to run on them. A CPU quota can make this fewer than the processors.
  unsigned units = 0;

  bool operator==(const core_set&) const = default;
};

/// The tightest limits of the process's control groups and their ancestors.
struct cgroup_limits {
  std::optional<double> cpus;
  std::optional<double> memory_bytes;
};

/// Reads version 1 and version 2 groups. `root` is put before every path.
cgroup_limits read_cgroup_limits(const std::string& root = "");

/// Returns the processors in the main thread's affinity mask, with no more units than the CPU quota, rounded up.
core_set available_cores(const cgroup_limits& limits);

std::uint64_t available_memory_bytes(const cgroup_limits& limits);

/// Binds the calling thread, unless the process has lost all of these processors.
void keep_thread_to(const cpu_list& cpus);

} // namespace falx::backends::host
