#pragma once

// The instruction sets that a host may have. A program is built for one of them, and so is all its CPU code.

#include "image/host_abi.hpp"

#include <sycl/ext/oneapi/experimental/architectures.hpp>

#include <span>
#include <string_view>

namespace falx::image {

struct host_architecture {
  std::string_view name; ///< The first part of its triples, in LLVM's own spelling.
  sycl::ext::oneapi::experimental::architecture id;
  std::span<const host_level> levels; ///< From `baseline` up.
};

inline constexpr host_level x86_64_levels[] = {host_level::baseline, host_level::avx2, host_level::avx512};
inline constexpr host_level aarch64_levels[] = {host_level::baseline, host_level::neon};

inline constexpr host_architecture host_architectures[] = {
    {"x86_64", sycl::ext::oneapi::experimental::architecture::x86_64, x86_64_levels},
    {"aarch64", sycl::ext::oneapi::experimental::architecture::aarch64, aarch64_levels}};

/// Null if no host may have an instruction set of that name.
constexpr const host_architecture* find_host_architecture(std::string_view name) {
  for (const host_architecture& each : host_architectures)
    if (each.name == name) return &each;
  return nullptr;
}

/// The architecture that this code runs on. The compiler may well be building for another.
#if defined(__x86_64__)
inline constexpr const host_architecture& own_architecture = *find_host_architecture("x86_64");
#elif defined(__aarch64__)
inline constexpr const host_architecture& own_architecture = *find_host_architecture("aarch64");
#else
#error "Falx runs on x86-64 and AArch64"
#endif

} // namespace falx::image
