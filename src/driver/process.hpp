#pragma once

// Runs Clang and falx-lower for falx++. Each function throws usage_error if a system call fails.

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace falx::driver {

using words = std::vector<std::string>;

/// An empty file that is removed with this object.
class temporary_file {
public:
  explicit temporary_file(std::string_view extension);
  temporary_file(const temporary_file&) = delete;
  temporary_file& operator=(const temporary_file&) = delete;
  ~temporary_file();

  const std::string& path() const { return m_path; }
  void write(std::string_view contents) const;

private:
  std::string m_path;
};

/// The path "-" means standard input.
std::string read_file(const std::string& path);

/// The files that replace a child process's standard streams. An empty name leaves the stream as it is.
struct redirection {
  std::string input;
  std::string output;
};

/// Returns the exit status. Arguments that are too long for the system go through a response file.
int run(const std::string& program, std::initializer_list<words> argument_groups, const redirection& streams = {});

} // namespace falx::driver
