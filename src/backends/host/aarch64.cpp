#ifdef __aarch64__

#include "backends/host/architecture.hpp"
#include "backends/host/arm_models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace falx::backends::host {
namespace {

/// A machine may have cores of several models. Asking about the first gives the same answer in every run.
constexpr std::string_view first_core = "/sys/devices/system/cpu/cpu0";

/// The control register. It holds no raised flags, and all its other bits are clear in the mode that IEEE 754 sets out.
std::uint32_t read_fpcr() noexcept { return static_cast<std::uint32_t>(__builtin_arm_rsr64("fpcr")); }

} // namespace

processor_model identify_processor() {
  std::uint64_t midr = 0;
  std::ifstream(fmt::format("{}/regs/identification/midr_el1", first_core)) >> std::hex >> midr;
  return arm_model(midr);
}

/// `sysconf` knows no cache's size on this architecture.
std::uint64_t largest_cache_bytes() {
  constexpr int most_caches = 8;
  std::uint64_t largest = 0;
  for (int index = 0; index < most_caches; ++index)
    if (std::uint64_t kib = 0; std::ifstream(fmt::format("{}/cache/index{}/size", first_core, index)) >> kib)
      largest = std::max(largest, kib << 10);
  return largest;
}

std::uint32_t vector_bytes(image::host_level /*level*/) { return 16; }

/// A later store with release order covers non-temporal stores, as it does any others.
void order_streaming_stores() noexcept {}

[[gnu::naked]] void call_on_stack(void* /*argument*/, void (* /*function*/)(void*), std::byte* /*top*/) noexcept {
  asm(R"(stp x29, x30, [sp, -16]!
         .cfi_def_cfa_offset 16
         .cfi_offset x29, -16
         .cfi_offset x30, -8
         mov x29, sp
         .cfi_def_cfa_register x29
         mov sp, x2
         blr x1
         mov sp, x29
         ldp x29, x30, [sp], 16
         .cfi_def_cfa sp, 0
         .cfi_restore x29
         .cfi_restore x30
         ret)");
}

float_mode kernel_float_mode() noexcept {
  constexpr std::uint32_t flushing = 1 << 24;
  return float_mode{read_fpcr() & flushing};
}

float_mode exchange_float_mode(float_mode mode) noexcept {
  const float_mode before{read_fpcr()};
  if (before != mode) __builtin_arm_wsr64("fpcr", static_cast<std::uint32_t>(mode)); // A write is slow.
  return before;
}

} // namespace falx::backends::host

#endif
