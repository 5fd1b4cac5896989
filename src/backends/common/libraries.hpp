#pragma once

// Opens vendors' libraries from folders that the dynamic linker may not search. Each folder ends in a slash.

#include "support/shared_library.hpp"

#include <optional>
#include <string>
#include <vector>

namespace falx::backends {

/// An empty folder stands for the dynamic linker's own search. Throws for a library that is there but does not load, as
/// when it lacks one of its own.
std::optional<support::shared_library> open_if_present(const std::string& folder, const std::string& name);

/// Opens the library from the first folder that has it. What it needs and the dynamic linker cannot find is opened from
/// those folders too. The linker then knows each by its name, also for a later `dlopen`.
std::optional<support::shared_library> open_with_dependencies(const std::vector<std::string>& folders,
                                                              const std::string& name);

} // namespace falx::backends
