#pragma once

// The kernels of the program and of the libraries that it has loaded. Tables are decoded when first asked for, and a
// damaged one makes these functions throw `sycl::exception`.

#include "image/table.hpp"

#include <cstdint>
#include <functional>

namespace falx::detail {

/// Changes whenever a unit comes or goes. Lock-free.
std::uint64_t registry_generation() noexcept;

/// Visits each kernel once, with its finished twin in place of an unfinished one.
void for_each_kernel(const std::function<void(const image::kernel&)>& visit);

} // namespace falx::detail
