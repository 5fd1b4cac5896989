// falx++ has Clang load this just before Falx's plugin, which works only in the major version that it was built for.
// The plugin cannot test that itself: in another Clang it fails to load, or crashes, before any code of its own runs.

#include "support/llvm_versions.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>

/// The process's own LLVM defines this, from version 16 on.
extern "C" [[gnu::weak]] void LLVMGetVersion(unsigned* major, unsigned* minor, unsigned* patch);

namespace {

[[gnu::constructor]] void refuse_another_clang() {
  constexpr unsigned wanted = falx::llvm_versions::major;
  unsigned found = 0;
  if (LLVMGetVersion != nullptr) LLVMGetVersion(&found, nullptr, nullptr);
  if (found == wanted) return;

  std::fprintf(stderr, "falx++: error: this Falx was built for Clang %u, but %s is ", wanted, program_invocation_name);
  if (found == 0)
    std::fputs("another version", stderr);
  else
    std::fprintf(stderr, "Clang %u", found);
  std::fprintf(stderr, "; install Clang %u there again, or use a Falx that was built for the Clang that you have\n",
               wanted);
  std::_Exit(1);
}

} // namespace
