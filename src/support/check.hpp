#pragma once

namespace falx::support {

/// Reports a fault of Falx's own on standard error, and aborts.
[[noreturn]] void broken_invariant(const char* claim, const char* file, int line) noexcept;

} // namespace falx::support

/// Stops the program, in every build, unless the invariant holds. Never for a user's mistake: that is an exception.
#define FALX_CHECK(...)                                                                                                \
  (__builtin_expect(static_cast<bool>(__VA_ARGS__), 1)                                                                 \
       ? void()                                                                                                        \
       : ::falx::support::broken_invariant(#__VA_ARGS__, __FILE_NAME__, __LINE__))

#define FALX_UNREACHABLE() ::falx::support::broken_invariant("this line is never reached", __FILE_NAME__, __LINE__)
