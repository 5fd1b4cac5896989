#include "backends/common/libraries.hpp"

#include "backends/common/system.hpp"

#include <algorithm>
#include <set>

namespace falx::backends {
namespace {

/// The message starts with a bare name only if the search found no such file. The rest of it may be translated.
std::string subject_of(const support::library_error& error) {
  const std::string_view text = error.what();
  return std::string(text.substr(0, text.find(':')));
}

/// Each name is tried only once, since libraries may need each other.
std::optional<support::shared_library> open_from(const std::vector<std::string>& folders, const std::string& name,
                                                 std::set<std::string>& tried) {
  const auto folder = std::ranges::find_if(folders, [&](const std::string& each) { return exists(each + name); });
  if (folder == folders.end() || !tried.insert(name).second) return {};
  for (;;) {
    try {
      return support::shared_library((*folder + name).c_str());
    } catch (const support::library_error& error) {
      if (!open_from(folders, subject_of(error), tried)) throw;
    }
  }
}

} // namespace

std::optional<support::shared_library> open_if_present(const std::string& folder, const std::string& name) try {
  if (!folder.empty() && !exists(folder + name)) return {};
  return support::shared_library((folder + name).c_str());
} catch (const support::library_error& error) {
  if (folder.empty() && subject_of(error) == name) return {};
  throw;
}

std::optional<support::shared_library> open_with_dependencies(const std::vector<std::string>& folders,
                                                              const std::string& name) {
  std::set<std::string> tried;
  return open_from(folders, name, tried);
}

} // namespace falx::backends
