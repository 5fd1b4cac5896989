#pragma once

#include "targets/variants.hpp"

#include <span>
#include <string>
#include <vector>

namespace falx::lowering {

struct options {
  unsigned optimisation = 2; ///< 0 to 3.
  bool debug_info = false;
  bool fast_math = false;
  bool contract = true;        ///< Whether a target may fuse operations that lack the flag for it.
  bool ids_fit_in_int = false; ///< -fsycl-id-queries-fit-in-int.
  bool vectorise = true;       ///< False gives the scalar CPU lowering at every level.
  /// What the build asks of each target. CPU code is built unless a word says "host=0".
  falx::targets::requests targets{{image::target::host, {.wanted = true}}};
  /// The levels that the target being lowered is to build from the module that it is given. No word sets this.
  std::vector<unsigned> levels;
  std::string resource_directory;    ///< lib/falx of the installation.
  std::string rocm_libraries;        ///< The folder of ROCm's device libraries; empty if none was found.
  std::string dump_directory;        ///< Where `dump` writes; empty for nowhere.
  std::vector<std::string> disabled; ///< The optimisations that are switched off; see optimisations.hpp.
  bool verify = false;               ///< Runs LLVM's verifier after each step.
  std::string show;                  ///< For tests: the step whose result goes to standard output.
};

/// Reads options in the form in which they pass from the driver to the plugin, and from an object file to the link.
/// Each is a word that is named after its member, such as "optimisation=3". A target's request has the words "ptx=1",
/// "ptx_named=1" and "ptx_levels=80". Each word for a list adds one element. An unknown word stops the program.
options parse_options(std::span<const std::string> words);

} // namespace falx::lowering
