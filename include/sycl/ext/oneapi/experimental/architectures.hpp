#pragma once

// The enumerations of sycl_ext_oneapi_device_architecture.

#include <sycl/detail/hide_macros.inc>

#include <cstdint>

// clang-format off
/// X(name, architecture, release, revision), in the numbers of Intel's IP versions.
#define FALX_INTEL_GPUS(X)                                                                                             \
  X(bdw, 8, 0, 0) X(skl, 9, 0, 9) X(kbl, 9, 1, 9) X(cfl, 9, 2, 9) X(apl, 9, 3, 0) X(glk, 9, 4, 0) X(whl, 9, 5, 0)      \
  X(aml, 9, 6, 0) X(cml, 9, 7, 0) X(icllp, 11, 0, 0) X(ehl, 11, 2, 0) X(tgllp, 12, 0, 0) X(rkl, 12, 1, 0)              \
  X(adl_s, 12, 2, 0) X(adl_p, 12, 3, 0) X(adl_n, 12, 4, 0) X(dg1, 12, 10, 0) X(acm_g10, 12, 55, 8)                     \
  X(acm_g11, 12, 56, 5) X(acm_g12, 12, 57, 0) X(pvc, 12, 60, 7) X(pvc_vg, 12, 61, 7) X(mtl_u, 12, 70, 4)               \
  X(mtl_h, 12, 71, 4) X(arl_h, 12, 74, 4) X(bmg_g21, 20, 1, 4) X(bmg_g31, 20, 2, 0) X(lnl_m, 20, 4, 4)                 \
  X(ptl_h, 30, 0, 4) X(ptl_u, 30, 1, 1) X(wcl, 30, 3, 0)
/// X(compute capability)
#define FALX_NVIDIA_GPUS(X)                                                                                            \
  X(50) X(52) X(53) X(60) X(61) X(62) X(70) X(72) X(75) X(80) X(86) X(87) X(89) X(90) X(100) X(103) X(110) X(120)      \
  X(121)
/// X(what follows "gfx")
#define FALX_AMD_GPUS(X)                                                                                               \
  X(700) X(701) X(702) X(703) X(704) X(705) X(801) X(802) X(803) X(805) X(810) X(900) X(902) X(904) X(906) X(908)      \
  X(909) X(90a) X(90c) X(940) X(941) X(942) X(950) X(1010) X(1011) X(1012) X(1013) X(1030) X(1031) X(1032) X(1033)     \
  X(1034) X(1035) X(1036) X(1100) X(1101) X(1102) X(1103) X(1150) X(1151) X(1152) X(1153) X(1200) X(1201)
// clang-format on

namespace sycl::ext::oneapi::experimental {

/// The top byte is the family, and the rest comes from the vendor's own numbers, so that values never change.
enum class architecture : std::uint32_t {
  unknown = 0,
  x86_64 = 1 << 24,
  intel_cpu_spr,
  intel_cpu_gnr,
  aarch64 = 5 << 24, ///< Falx's own: the extension names no Arm processor.

#define FALX_INTEL_GPU(name, major, minor, revision)                                                                   \
  intel_gpu_##name = 2 << 24 | (major) << 8 | (minor), intel_gpu_##major##_##minor##_##revision = intel_gpu_##name,
#define FALX_NVIDIA_GPU(level) nvidia_gpu_sm_##level = 3 << 24 | (level) << 4,
#define FALX_AMD_GPU(digits) amd_gpu_gfx##digits = 4 << 24 | 0x##digits,
  // clang-format off
  FALX_INTEL_GPUS(FALX_INTEL_GPU)
  FALX_NVIDIA_GPUS(FALX_NVIDIA_GPU)
  FALX_AMD_GPUS(FALX_AMD_GPU)
#undef FALX_INTEL_GPU
#undef FALX_NVIDIA_GPU
#undef FALX_AMD_GPU

  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 + 1,
  intel_gpu_bxt = intel_gpu_apl,
  intel_gpu_icl = intel_gpu_icllp,
  intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp,
  intel_gpu_rpl_s = intel_gpu_adl_s,
  intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u,
  intel_gpu_arl_s = intel_gpu_mtl_u,
  // clang-format on
};

/// Each has the number of its family.
enum class arch_category : std::uint32_t { intel_gpu = 2, nvidia_gpu, amd_gpu };

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

using sycl::ext::oneapi::experimental::arch_category;
using sycl::ext::oneapi::experimental::architecture;

constexpr std::uint32_t number_of(architecture which) noexcept { return static_cast<std::uint32_t>(which); }
constexpr arch_category family_of(architecture which) noexcept {
  return static_cast<arch_category>(number_of(which) >> 24);
}
/// The least and the greatest number that an architecture of the family can have.
constexpr std::uint32_t first_in(arch_category family) noexcept { return static_cast<std::uint32_t>(family) << 24; }
constexpr std::uint32_t last_in(arch_category family) noexcept { return first_in(family) | 0xffffff; }

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
