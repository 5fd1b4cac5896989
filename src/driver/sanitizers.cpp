#include "driver/sanitizers.hpp"

#include "support/llvm_versions.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include FALX_CLANG_OPTIONS_HEADER

namespace falx::driver {
namespace {

bool is_sycl(const std::string& name) { return support::lower_case(support::trim(name)) == "sycl"; }

} // namespace

std::vector<std::string> sanitizer_set::take(const argument& flag) {
  using namespace llvm_versions::clang_driver::options;
  std::vector<std::string> others;
  for (const std::string& given : flag.values) {
    const std::string name = is_sycl(given) ? "sycl" : given;
    if (flag.option.matches(OPT_fsanitize_EQ)) m_enabled.insert(name);
    if (flag.option.matches(OPT_fno_sanitize_EQ))
      std::erase_if(m_enabled, [&](const std::string& each) { return each == name || name == "all"; });
    if (name != "sycl") others.push_back(name);
  }
  if (others.size() == flag.values.size()) return {flag.words.begin(), flag.words.end()};
  if (others.empty()) return {};
  return {flag.option.getPrefixedName().str() + llvm::join(others, ",")};
}

bool sanitizer_set::checks_sycl() const {
  if (!m_enabled.contains("sycl")) return false;
  // These take over the heap and the threads' functions, as the checker does, and do not know its fibers.
  for (const char* other : {"address", "hwaddress", "leak", "memory", "thread", "realtime", "type", "safe-stack"})
    if (m_enabled.contains(other))
      throw usage_error(
          fmt::format("-fsanitize=sycl cannot be combined with -fsanitize={}; build once with each", other));
  return true;
}

target_set checked_targets() {
  target_set host_only;
  std::vector<std::string> no_warnings;
  host_only.add("host:baseline", "-fsanitize=sycl", no_warnings);
  return host_only;
}

std::vector<std::string> checker_compile_flags(const std::string& resource_directory) {
  // Reports need the lines of the host's code. A -g or -g0 of the user's comes later, and so takes precedence.
  return {"-D__FALX_SANITIZE_SYCL__=1", "-gline-tables-only",
          "-fpass-plugin=" + resource_directory + "/falx-host-checks.so"};
}

std::vector<std::string> checker_link_flags() {
  return {"-Wl,--push-state,--no-as-needed", "-lfalx_checker", "-lfalx", "-Wl,--pop-state"};
}

} // namespace falx::driver
