#pragma once

// The levels of the amdgcn target. A level is what AMD calls a target ID: a processor or a generic family of them, and
// a setting for each of the features xnack and sramecc. Image tables and machine files store levels.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace falx::image {

/// Code built for `any` runs with the feature on or off. A device has `any` if it lacks the feature.
enum class amdgcn_setting : std::uint8_t { any, off, on };

struct amdgcn_level {
  /// The digits after "gfx", read as a hexadecimal number. A generic family has those of its first member.
  std::uint16_t processor = 0;
  bool generic = false;
  amdgcn_setting xnack = amdgcn_setting::any;
  amdgcn_setting sramecc = amdgcn_setting::any;

  constexpr std::uint32_t encode() const {
    return processor | std::uint32_t{generic} << 16 | static_cast<std::uint32_t>(xnack) << 20 |
           static_cast<std::uint32_t>(sramecc) << 24;
  }
  static constexpr amdgcn_level decode(std::uint32_t bits) {
    return {static_cast<std::uint16_t>(bits), (bits >> 16 & 1) != 0, static_cast<amdgcn_setting>(bits >> 20 & 3),
            static_cast<amdgcn_setting>(bits >> 24 & 3)};
  }
  /// Reads a target ID in lower case, such as "gfx90a:sramecc+:xnack-" or "gfx11-generic". The processor need not be
  /// one that Falx builds for.
  static std::optional<amdgcn_level> parse(std::string_view target_id);

  /// The name without the features, such as "gfx90a".
  std::string processor_name() const;
  std::string target_id() const;
  /// Whether Falx builds code for the processor or family, whatever the settings.
  bool is_known() const;
  /// Whether this is the given processor, or a family that has it as a member.
  bool covers(std::uint16_t other) const;
  /// The lanes of a wavefront. RDNA also has a mode with 64, which ROCm does not support.
  constexpr std::uint32_t wavefront_size() const { return processor < 0x1000 ? 64 : 32; }
};

/// A processor that Falx builds code for.
struct amdgcn_processor {
  std::uint16_t number;
  std::uint16_t family; ///< 0 if it is in no generic family.
  bool has_xnack = false;
  bool has_sramecc = false;
};

std::span<const amdgcn_processor> amdgcn_processors();

} // namespace falx::image
