#pragma once

// The cores nearest a device.

#include "selection/listed_device.hpp"

#include <set>

namespace falx::cli {

/// The cores that are local to any of the devices, according to the files under `sysfs`. Empty if they do not say.
std::set<unsigned> cores_near(const std::vector<const selection::listed_device*>& devices, const std::string& sysfs);

/// Keeps the calling thread, and its children, to those of `cores` that it may use. Does nothing if there are none, or
/// if something has bound it already to fewer cores than its cgroup allows.
void bind_unless_bound(const std::set<unsigned>& cores);

} // namespace falx::cli
