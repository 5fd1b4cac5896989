#pragma once

// The targets that kernels are compiled for, and what the runtime needs to know about each.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

/// The list of targets. A target's position is stored in image tables, so add new ones at the end. docs/design.md lists
/// the files that each needs.
#define FALX_TARGETS(TARGET)                                                                                           \
  TARGET(host)                                                                                                         \
  TARGET(ptx)                                                                                                          \
  TARGET(spirv)                                                                                                        \
  TARGET(amdgcn)

namespace falx::image {

enum class target : std::uint8_t {
#define FALX_ENUMERATOR(name) name,
  FALX_TARGETS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

/// What a code requires, or what a device offers. Only the target's descriptor knows what the numbers mean. In
/// particular, a higher level need not include a lower one.
struct code_level {
  std::uint32_t level = 0;
  std::uint32_t isa_version = 0;
};

/// Consecutive values of oneAPI's `architecture`, with both ends included. By default it holds them all.
struct architecture_range {
  std::uint32_t first = 0;
  std::uint32_t last = UINT32_MAX;

  bool contains(std::uint32_t value) const { return first <= value && value <= last; }
  bool overlaps(architecture_range other) const { return first <= other.last && other.first <= last; }
  bool operator==(const architecture_range&) const = default;
};

/// All that selection and the runtime know about a target. Its functions are pure.
struct target_descriptor {
  target id;
  /// The name in listings and dumps, such as "ptx".
  std::string_view name;
  /// What messages call its code, such as "PTX".
  std::string_view code_name;
  /// True where a code's `index` is into the table's modules, and false where it is into the unit's functions.
  bool uses_modules = true;
  /// Whether a program's summary lists each level of this target, as in "ptx (sm_75)".
  bool summary_lists_levels = false;

  bool (*runs_on)(code_level code, code_level device);
  /// Of two codes that both run on a device, whether `left` is the one to prefer.
  bool (*is_better)(code_level left, code_level right);
  /// Spells a level as users write it, such as "sm_75".
  std::string (*level_name)(std::uint32_t level);
  /// Returns the value of -fsycl-targets that builds code for the device.
  std::string (*flag_for)(code_level device);
  /// Says why none of a kernel's codes runs on the device, and gives the remedy. The text follows the kernel's name, as
  /// in "has SPIR-V 1.4, but...". `built` is not empty.
  std::string (*why_none_runs)(std::span<const code_level> built, code_level device);
};

#define FALX_DECLARE(name) extern const target_descriptor name##_target;
FALX_TARGETS(FALX_DECLARE)
#undef FALX_DECLARE

/// Indexed by `target`.
std::span<const target_descriptor* const> all_targets();

/// False for a number in a table that is none of this Falx's targets.
inline bool is_known(target which) { return static_cast<std::size_t>(which) < all_targets().size(); }
inline const target_descriptor& descriptor_of(target which) { return *all_targets()[static_cast<std::size_t>(which)]; }
inline std::string_view name_of(target which) { return descriptor_of(which).name; }

} // namespace falx::image
