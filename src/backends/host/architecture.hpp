#pragma once

// The parts of the host back end that are specific to an instruction set. x86_64.cpp and aarch64.cpp define them.

#include "image/host_abi.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace falx::backends::host {

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

struct processor_model {
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0; ///< As on the PCI bus.
  image::host_level level = image::host_level::baseline;
};

processor_model identify_processor();

/// Returns 0 if the system does not say.
std::uint64_t largest_cache_bytes();

std::uint32_t vector_bytes(image::host_level level);

/// Call this in each iteration of a spin loop.
inline void relax() noexcept {
#ifdef __aarch64__
  // `yield` takes no time on a core with one thread, as most are. This takes about as long as x86's `pause`.
  asm volatile("isb");
#else
  __builtin_ia32_pause();
#endif
}

/// Makes earlier non-temporal stores visible before later stores.
void order_streaming_stores() noexcept;

/// Calls `function(argument)` on the stack that ends at `top`. Debuggers can unwind through it; exceptions must not.
void call_on_stack(void* argument, void (*function)(void*), std::byte* top) noexcept;

/// A thread's rounding, trapping and treatment of subnormal numbers.
enum class float_mode : std::uint32_t {};

/// Rounds to nearest and never traps. Flushes subnormals only if the calling thread does, as under -ffast-math.
float_mode kernel_float_mode() noexcept;

/// Returns the mode that the thread had.
float_mode exchange_float_mode(float_mode mode) noexcept;

} // namespace falx::backends::host
