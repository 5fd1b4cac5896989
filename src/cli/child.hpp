#pragma once

// Other programs, started without a shell. `variables` are added to this process's environment for the child.

#include <string>
#include <utility>
#include <vector>

namespace falx::cli {

using variable_list = std::vector<std::pair<std::string, std::string>>;

/// What the command writes to standard output. Throws `errc::runtime` if it fails.
std::string output_of(const std::vector<std::string>& command, const variable_list& variables);

/// Runs the command on this process's behalf: signals sent here go to it, it dies if this process is killed, and this
/// process ends as it does. The status is 127 if there is no such command, and 126 if it cannot be run.
[[noreturn]] void supervise(const std::vector<std::string>& command, const variable_list& variables);

} // namespace falx::cli
