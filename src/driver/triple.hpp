#pragma once

// The machine that the program is built for, as --target names it, and what a build for another architecture needs.

#include "image/host_architectures.hpp"

#include <span>
#include <string>

namespace falx::driver {

/// The architecture of a triple in any of Clang's spellings. Null unless the triple is for a 64-bit Linux host.
const image::host_architecture* architecture_of(const std::string& triple);

/// The message for a triple that has no `architecture_of`.
std::string describe_unsupported(const std::string& triple);

/// Where a link for another architecture may find its libfalx.
struct library_places {
  std::string own_folder;                     ///< Holds the libfalx of falx++'s own architecture.
  std::string sysroot;                        ///< May be empty.
  std::span<const std::string> users_folders; ///< Those of -L.
};

/// Returns the first folder with a libfalx for that architecture: one of the user's, then PREFIX/TRIPLE/lib of this
/// installation, then those of the sysroot. Throws usage_error if there is none.
std::string find_cross_library(const image::host_architecture& wanted, const library_places& places);

} // namespace falx::driver
