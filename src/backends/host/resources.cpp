#include "backends/host/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>

namespace falx::backends::host {
namespace {

/// Room for as many processors as Linux supports.
using cpu_mask = std::array<cpu_set_t, 8>;

struct cgroup_mount {
  std::string shown_group; ///< The group that appears at `folder`; in a container, not the root.
  std::string folder;
  bool unified = false;
  std::string controllers;
};

bool lists(const std::string& controllers, const std::string& controller) {
  return ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
}

std::vector<cgroup_mount> read_mounts(const std::string& root) {
  std::vector<cgroup_mount> mounts;
  std::ifstream file(root + "/proc/self/mountinfo");
  for (std::string line, skipped, type; std::getline(file, line);) {
    const std::size_t separator = line.find(" - cgroup");
    if (separator == std::string::npos) continue;
    cgroup_mount& mount = mounts.emplace_back();
    std::istringstream(line) >> skipped >> skipped >> skipped >> mount.shown_group >> mount.folder;
    std::istringstream(line.substr(separator)) >> skipped >> type >> skipped >> mount.controllers;
    mount.unified = type == "cgroup2";
  }
  return mounts;
}

/// The folders of a group and of its ancestors, as far as the mount shows them.
std::vector<std::string> folders_of(const cgroup_mount& mount, std::string group) {
  if (mount.shown_group != "/")
    group = (group + "/").starts_with(mount.shown_group + "/") ? group.substr(mount.shown_group.size()) : "";
  std::vector<std::string> folders{mount.folder};
  for (; group.size() > 1 && group.front() == '/'; group.erase(group.rfind('/')))
    folders.push_back(mount.folder + group);
  return folders;
}

/// 0 stands for a file that is absent or says "max".
std::array<double, 2> read_numbers(const std::string& path) {
  std::array<double, 2> numbers{};
  std::ifstream(path) >> numbers[0] >> numbers[1];
  return numbers;
}

void tighten(std::optional<double>& limit, double amount, double period = 1) {
  if (amount > 0 && period > 0) limit = std::min(limit.value_or(amount / period), amount / period);
}

void read_folder(const cgroup_mount& mount, const std::string& folder, cgroup_limits& limits) {
  if (mount.unified) {
    const auto [quota, period] = read_numbers(folder + "/cpu.max");
    tighten(limits.cpus, quota, period);
    tighten(limits.memory_bytes, read_numbers(folder + "/memory.max")[0]);
  }
  if (lists(mount.controllers, "cpu"))
    tighten(limits.cpus, read_numbers(folder + "/cpu.cfs_quota_us")[0], read_numbers(folder + "/cpu.cfs_period_us")[0]);
  if (lists(mount.controllers, "memory"))
    tighten(limits.memory_bytes, read_numbers(folder + "/memory.limit_in_bytes")[0]);
}

} // namespace

cgroup_limits read_cgroup_limits(const std::string& root) {
  const std::vector<cgroup_mount> mounts = read_mounts(root);
  cgroup_limits limits;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    for (const cgroup_mount& mount : mounts)
      if (controllers.empty() ? mount.unified : lists(mount.controllers, controllers))
        for (const std::string& folder : folders_of(mount, group)) read_folder(mount, root + folder, limits);
  }
  return limits;
}

core_set available_cores(const cgroup_limits& limits) {
  core_set cores;
  cpu_mask mask{};
  sched_getaffinity(getpid(), sizeof mask, mask.data());
  for (unsigned cpu = 0; cpu < sizeof mask * 8; ++cpu)
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cores.cpus.push_back(cpu);
  if (cores.cpus.empty()) // A sandbox may forbid asking.
    for (unsigned cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); ++cpu) cores.cpus.push_back(cpu);
  const auto count = static_cast<double>(cores.cpus.size());
  cores.units = static_cast<unsigned>(std::min(count, std::ceil(limits.cpus.value_or(count))));
  return cores;
}

std::uint64_t available_memory_bytes(const cgroup_limits& limits) {
  const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return static_cast<std::uint64_t>(std::min(installed, limits.memory_bytes.value_or(installed)));
}

void keep_thread_to(const cpu_list& cpus) {
  cpu_mask mask{};
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  sched_setaffinity(0, sizeof mask, mask.data());
}

} // namespace falx::backends::host
