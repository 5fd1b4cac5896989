#include "backends/common/system.hpp"

#include <glob.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace falx::backends {
namespace {

std::uint32_t number_in(const std::string& path) {
  std::uint32_t number = 0;
  std::ifstream(path) >> std::hex >> number;
  return number;
}

} // namespace

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

bool has_card_of(std::uint32_t vendor_id, const std::string& root) {
  constexpr std::uint32_t display_controller = 0x03;
  constexpr std::uint32_t processing_accelerator = 0x12;
  return std::ranges::any_of(paths_matching(root + "/sys/bus/pci/devices/*"), [&](const std::string& folder) {
    if (number_in(folder + "/vendor") != vendor_id) return false;
    const std::uint32_t kind = number_in(folder + "/class") >> 16;
    return kind == display_controller || kind == processing_accelerator;
  });
}

std::uint64_t host_memory_bytes() {
  struct sysinfo facts{};
  sysinfo(&facts);
  return std::uint64_t{facts.totalram} * facts.mem_unit;
}

} // namespace falx::backends
