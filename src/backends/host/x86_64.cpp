#ifdef __x86_64__

#include "backends/host/architecture.hpp"

#include "support/text.hpp"

#include <cpuid.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace falx::backends::host {
namespace {

std::string brand() {
  constexpr unsigned first_leaf = 0x80000002;
  std::array<unsigned, 13> words{};
  for (unsigned i = 0; i < 3; ++i)
    __get_cpuid(first_leaf + i, &words[4 * i], &words[4 * i + 1], &words[4 * i + 2], &words[4 * i + 3]);
  const std::string_view name = support::trim(reinterpret_cast<const char*>(words.data()));
  return std::string(name.empty() ? "x86-64 processor" : name);
}

image::host_level supported_level() {
  if (__builtin_cpu_supports("x86-64-v4")) return image::host_level::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return image::host_level::avx2;
  return image::host_level::baseline;
}

} // namespace

processor_model identify_processor() {
  __builtin_cpu_init(); // A static constructor may get here before the one that does this.
  if (__builtin_cpu_is("intel")) return {brand(), "Intel", 0x8086, supported_level()};
  if (__builtin_cpu_is("amd")) return {brand(), "AMD", 0x1022, supported_level()};
  return {brand(), "unknown", 0, supported_level()};
}

std::uint64_t largest_cache_bytes() {
  return std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
}

std::uint32_t vector_bytes(image::host_level level) {
  return level == image::host_level::avx512 ? 64 : level == image::host_level::avx2 ? 32 : 16;
}

void order_streaming_stores() noexcept { __builtin_ia32_sfence(); }

[[gnu::naked]] void call_on_stack(void* /*argument*/, void (* /*function*/)(void*), std::byte* /*top*/) noexcept {
  asm(R"(push %rbp
         .cfi_def_cfa_offset 16
         .cfi_offset %rbp, -16
         mov %rsp, %rbp
         .cfi_def_cfa_register %rbp
         mov %rdx, %rsp
         call *%rsi
         leave
         .cfi_def_cfa %rsp, 8
         ret)");
}

float_mode kernel_float_mode() noexcept {
  constexpr std::uint32_t no_traps = 0x1f80;
  constexpr std::uint32_t flushing = 0x8040;
  return float_mode{no_traps | (__builtin_ia32_stmxcsr() & flushing)};
}

float_mode exchange_float_mode(float_mode mode) noexcept {
  constexpr std::uint32_t raised_flags = 0x3f;
  const std::uint32_t before = __builtin_ia32_stmxcsr();
  const auto after = static_cast<std::uint32_t>(mode);
  if (((before ^ after) & ~raised_flags) != 0) __builtin_ia32_ldmxcsr(after); // Only if it differs: a load is slow.
  return float_mode{before};
}

} // namespace falx::backends::host

#endif
