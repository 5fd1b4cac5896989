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
};

} // namespace falx::detail
