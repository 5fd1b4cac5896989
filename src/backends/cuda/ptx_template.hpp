#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/dependent_launch.hpp"
#include "backends/cuda/launch_bounds.hpp"
#include "backends/cuda/launch_constants.hpp"
#include "image/formula.hpp"

#include <optional>

namespace falx::backends::cuda {

/// One PTX module and its patch sites, on one device. It decides what goes into each site, and has the image's patcher
/// write it. The text that the driver compiles always comes from here.
class ptx_template {
public:
  /// `text` is the module of `source.code` or of one of its alternatives, and must outlive this.
  ptx_template(std::string_view text, std::vector<image::patch_site> sites, const kernel_source& source,
               const selection::device_description& device);

  dependent_launch dependence() const { return m_dependence; }

  // What a specialisation for this launch would depend on.
  launch_constants constants_of(const launch_inputs& launch) const { return {m_constants, launch}; }
  std::optional<launch_bounds> bounds_of(const grid& shape) const {
    return m_takes_bounds ? std::optional(launch_bounds(shape, m_multiprocessors)) : std::nullopt;
  }

  /// The values that a version may also be compiled for, if they turn out to stay the same.
  std::span<const image::launch_value> candidates() const { return m_candidates; }

  bool can_coarsen_blocks() const { return m_can_coarsen_blocks; }

  // These throw errc::build if a site does not match the text.

  /// PTX that is correct for any launch.
  std::string general() const { return fill({}); }
  /// PTX that is correct for launches that match this one's constants and those arguments, and are covered by its
  /// bounds.
  std::string specialised(const launch_inputs& launch, const launch_constants& arguments = {}) const {
    return fill({&launch, arguments});
  }
  /// The same, for a grid that block_coarsening.hpp has made. Only if it `can_coarsen_blocks`.
  std::string coarsened(const launch_inputs& launch, const launch_constants& arguments) const {
    return fill({&launch, arguments, true});
  }

private:
  struct version {
    const launch_inputs* launch = nullptr;
    launch_constants arguments;
    bool coarsens_blocks = false;
  };

  bool has(image::patch_kind kind) const;
  std::string fill(const version& wanted) const;
  std::string replacement(const image::patch_site& site, const version& wanted, const image::value_reader& known) const;
  std::string bounds_directives(const grid& shape) const;

  std::string_view m_text;
  std::string m_symbol;
  std::vector<image::patch_site> m_sites;
  unsigned m_multiprocessors;
  unsigned m_dimensions;
  image::ptx_flags m_flags;
  std::vector<image::launch_value> m_constants;
  std::vector<image::launch_value> m_candidates;
  bool m_takes_bounds;
  bool m_can_coarsen_blocks = false;
  dependent_launch m_dependence = dependent_launch::none;
  // What the patched text declares.
  std::uint32_t m_level;
  std::uint32_t m_isa_version;
};

} // namespace falx::backends::cuda
