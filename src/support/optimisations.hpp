#pragma once

// The runtime's optimisations that could change a result if they were wrong. FALX_DISABLE turns each off by name, and
// docs/optimisations.md says what each does.

#include <atomic>
#include <cstdint>
#include <string_view>

// clang-format off
#define FALX_RUNTIME_OPTIMISATIONS(X)                                                                                  \
  X(memory_pool) X(concurrent_streams) X(merged_rows) X(skipped_copies) X(argument_cache) X(short_patterns)            \
  X(vector_code) X(streaming_stores)                                                                                   \
  X(launch_constants) X(launch_bounds) X(distinct_pointers) X(overlapped_launches) X(thread_coarsening) X(narrow_ids)  \
  X(staged_copies) X(result_prefetch) X(deferred_commands) X(record_copies) X(native_graphs)                           \
  X(host_results) X(batched_launches) X(block_coarsening) X(timed_versions) X(quiet_loads)                             \
  X(stable_arguments) X(constant_divisors) X(interim_code)                                                             \
  X(usual_launch) X(native_collectives) X(native_float_atomics) X(no_wrap_hints)
// clang-format on

namespace falx::support {

enum class optimisation : std::uint8_t {
#define FALX_ENUMERATOR(name) name,
  FALX_RUNTIME_OPTIMISATIONS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

/// A bit for each `optimisation`. Only `disable_optimisations` writes it.
inline constinit std::atomic<std::uint32_t> disabled_optimisations{0};

inline bool enabled(optimisation which) {
  return (disabled_optimisations.load(std::memory_order_relaxed) >> static_cast<unsigned>(which) & 1) == 0;
}

/// Turns off those that a value of FALX_DISABLE names, and turns the others on. The runtime calls it once, before it
/// lists any device. For an unknown name it changes nothing, and throws std::invalid_argument with the known names.
void disable_optimisations(std::string_view names);

} // namespace falx::support
