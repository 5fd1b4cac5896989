#pragma once

// The commands that print. Each returns its exit status, and throws `sycl::exception` for a user's mistake.

#include "selection/settings.hpp"

namespace falx::cli {

struct report_options {
  std::string machine_file; ///< Empty for this machine.
  std::string program;      ///< Empty for one that runs anywhere.
  bool json = false;
};

/// Opens the machine that this process runs on. It is called at most once.
using machine_opener = selection::machine& (*)(const selection::settings&);

/// The folder that holds this program.
std::string tool_folder();

/// Writes to standard output at once. Throws `errc::runtime` if it cannot.
void print(const std::string& text);

/// From the environment and sycl.conf, as a program in that folder would read them.
selection::settings current_settings(const std::string& program_folder = {});

int list_devices(const report_options& options, machine_opener open_local);
int explain_choice(const report_options& options, machine_opener open_local);
int list_for_scripts(bool verbose, bool ignore_settings, machine_opener open_local);
int print_shell_lines();

} // namespace falx::cli
