#pragma once

// What Linux says of the machine, with no help from a vendor's library. `root` is the folder that holds sys/ and dev/.

#include <cstdint>
#include <string>
#include <vector>

namespace falx::backends {

bool exists(const std::string& path);
std::vector<std::string> paths_matching(const std::string& pattern);

/// Whether the PCI bus has a display controller or a processing accelerator of that vendor.
bool has_card_of(std::uint32_t vendor_id, const std::string& root);

std::uint64_t host_memory_bytes();

} // namespace falx::backends
