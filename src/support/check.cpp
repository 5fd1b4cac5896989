#include "support/check.hpp"

#include <cstdio>
#include <cstdlib>

void falx::support::broken_invariant(const char* claim, const char* file, int line) noexcept {
  std::fprintf(stderr, "falx: internal error at %s:%d: expected that %s. Please report this as a bug in Falx.\n", file,
               line, claim);
  std::abort();
}
