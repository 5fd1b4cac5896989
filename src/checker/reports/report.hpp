#pragma once

// Prints reports, each place once, unless a suppression matches, and makes the program's exit status show them.

#include "checker/reports/places.hpp"

#include <array>

namespace falx::checking {

enum class fault : std::uint8_t {
  race,
  command_race,
  divergence,
  argument_mismatch,
  out_of_bounds,
  use_after_free,
  uninitialised,
  host_pointer,
  device_pointer,
};

/// As reports and suppressions spell them.
inline constexpr std::array<std::string_view, 9> fault_names{
    "race",           "command-race",  "divergence",   "argument-mismatch", "out-of-bounds",
    "use-after-free", "uninitialised", "host-pointer", "device-pointer"};

/// What makes two reports the same. The second place is 0 if the fault has only one.
struct fault_key {
  fault kind;
  place first;
  place second = 0;
};

struct report {
  /// A line of text, and the call chain that it introduces, if any.
  struct part {
    std::string text;
    place where = 0;
  };

  fault_key key;
  std::string headline;
  std::vector<part> parts;
  std::string remedy;
  /// The names of the kernels that it concerns, for suppressions to match.
  std::vector<std::string> kernels;
};

/// Returns true once for each key. It is quick, so call it before composing a report.
bool is_new(const fault_key& key);

void emit(const report& made);
/// Keeps a report of an uninitialised read until `emit_held`, which drops it if the read has turned out to race with a
/// write. The race is then the fault, and the read came first only by chance.
void hold(report made);
void emit_held();

/// Reads FALX_SANITIZE_SUPPRESSIONS and FALX_SANITIZE_HALT, and stops the program if either is wrong.
void read_report_settings();
/// Prints how many reports there were. If there was one, it ends the process with a status that is not 0.
void conclude(int status);
/// The child of a fork answers only for its own reports.
void forget_reports();

} // namespace falx::checking
