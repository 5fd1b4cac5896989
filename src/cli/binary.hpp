#pragma once

#include "selection/program.hpp"

namespace falx::cli {

struct binary {
  /// The folder that holds the program, after following symbolic links.
  std::string folder;
  /// Its own kernels and those of the libraries that it links.
  selection::program images;
  /// Libraries that it links and that cannot be found, whose kernels therefore do not count.
  std::vector<std::string> missing_libraries;
};

/// Reads a program without running it. A name that is no file is looked for on PATH. Throws `errc::invalid`.
binary read_binary(const std::string& name);

} // namespace falx::cli
