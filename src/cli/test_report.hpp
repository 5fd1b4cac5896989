#pragma once

// What `falx test` has found.

#include <algorithm>
#include <string>
#include <vector>

namespace falx::cli {

/// `not_run` is for the checks that are left when the device has hung too often.
enum class check_outcome : std::uint8_t { pass, fail, skip, not_run };

inline std::string_view outcome_name(check_outcome outcome) {
  constexpr std::string_view names[] = {"pass", "fail", "skip", "not_run"};
  return names[static_cast<unsigned>(outcome)];
}

struct check_result {
  std::string name;
  check_outcome outcome = check_outcome::not_run;
  std::string details; ///< One line, which is empty for a pass.
};

struct test_report {
  /// The device, its driver and the system, each under a key.
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<check_result> results;

  std::size_t count(check_outcome outcome) const {
    return std::ranges::count(results, outcome, &check_result::outcome);
  }
  bool passed() const {
    return count(check_outcome::pass) != 0 && count(check_outcome::pass) + count(check_outcome::skip) == results.size();
  }
};

} // namespace falx::cli
