#pragma once

#include "runtime/kernels/constant_values.hpp"
#include "runtime/registry/kernel_record.hpp"

#include <sycl/kernel_bundle.hpp>

#include <algorithm>

namespace falx::detail {

struct bundle_impl {
  bool has(const kernel_record& record) const {
    return std::ranges::any_of(kernels, [&](const sycl::kernel_id& id) { return &record_of(id) == &record; });
  }

  sycl::context context;
  // Neither list has repeats.
  device_list devices;
  kernel_list kernels;
  constant_values constants;
  /// The user's own programs, if it was made from native objects. This has no repeats either.
  std::vector<backends::held_native> programs;
};

/// Throws `errc::invalid` unless the list has devices, all of them in the context.
void check_bundle_devices(const sycl::context& owner, const device_list& devices);

/// Compiles and links the bundle's native programs as far as that state. If it is executable, adds their kernels.
void advance_programs(bundle_impl& bundle, sycl::bundle_state state);

} // namespace falx::detail
