#pragma once

// What selection needs to know of a program's images.

#include "image/table.hpp"
#include "selection/registry.hpp"

namespace falx::selection {

/// How many of the program's kernels a device has code for. Best first.
enum class coverage : std::uint8_t { all, some, none };

/// It keeps no reference to the kernels, and its size grows only with the number of ways in which they were built.
class program {
public:
  /// Ignores a kernel that is unfinished or has no code for any target, since that runs on no device.
  void add(const image::kernel& kernel);

  std::size_t kernel_count() const { return m_kernel_count; }
  /// `all` for a program that has no kernels.
  coverage coverage_on(const device_description& device) const;
  /// Where the coverage is not `all`: how much is missing, and the flag that would fix the build.
  std::string shortfall_on(const device_description& device) const;
  /// As in "3 kernels, built for host, ptx (sm_75)".
  std::string summary(const registry& known) const;

private:
  struct build {
    image::kernel example;
    std::size_t count = 0;
  };

  std::size_t runnable_on(const device_description& device) const;

  std::vector<build> m_builds;
  std::size_t m_kernel_count = 0;
};

} // namespace falx::selection
