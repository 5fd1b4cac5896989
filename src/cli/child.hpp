#pragma once

// Other programs, started without a shell. `variables` are added to this process's environment for the child.

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace falx::cli {

using variable_list = std::vector<std::pair<std::string, std::string>>;

/// What the command writes to standard output. Throws `errc::runtime` if it fails.
std::string output_of(const std::vector<std::string>& command, const variable_list& variables);

/// A command that may hang or crash. It dies with this object, and with this process.
class child_process {
public:
  child_process(const std::vector<std::string>& command, const variable_list& variables);
  child_process(const child_process&) = delete;
  ~child_process();

  /// Returns the next line of its standard output, or nothing if that ends or the time runs out.
  std::optional<std::string> read_line(std::chrono::milliseconds limit);
  bool has_closed_output() const { return m_has_closed_output; }
  /// What it has written to standard error so far.
  std::string errors() const;
  /// Kills it, unless it has ended. Returns how it ended, as in "ended with status 1".
  std::string stop();

private:
  pid_t m_id = 0;
  int m_output = -1;
  int m_errors = -1;
  std::string m_unread;
  bool m_has_closed_output = false;
};

/// Runs the command on this process's behalf: signals sent here go to it, it dies if this process is killed, and this
/// process ends as it does. The status is 127 if there is no such command, and 126 if it cannot be run.
[[noreturn]] void supervise(const std::vector<std::string>& command, const variable_list& variables);

} // namespace falx::cli
