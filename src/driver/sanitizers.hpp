#pragma once

// -fsanitize=sycl, which Clang does not know. Every other name in such a list is Clang's.

#include "driver/arguments.hpp"
#include "driver/targets.hpp"

#include <set>

namespace falx::driver {

class sanitizer_set {
public:
  /// Takes -fsanitize=, -fno-sanitize= or their -recover forms, and returns what is left of the flag for Clang.
  std::vector<std::string> take(const argument& flag);
  /// Whether the flags so far ask for the checker. Throws usage_error if they also ask for a sanitizer that it cannot
  /// run beside.
  bool checks_sycl() const;

private:
  std::set<std::string> m_enabled;
};

/// A checked program runs its kernels on the CPU alone, so it needs no other code.
target_set checked_targets();
std::vector<std::string> checker_compile_flags(const std::string& resource_directory);
std::vector<std::string> checker_link_flags();

} // namespace falx::driver
