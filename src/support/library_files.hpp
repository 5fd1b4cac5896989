#pragma once

#include <algorithm>
#include <string_view>

namespace falx::support {

/// Whether a source file is a header of Falx or of the system. Messages pass over those, and name the user's line.
inline bool is_library_file(std::string_view path) {
  constexpr std::string_view folders[] = {"include/sycl/",   "include/falx/", "include/dr/",
                                          "include/oneapi/", "include/c++/",  "/usr/include/"};
  return std::ranges::any_of(folders, [&](std::string_view folder) { return path.find(folder) != path.npos; });
}

} // namespace falx::support
