#pragma once

// Compares one kernel on one device with its reference.

#include "workspace.hpp"

namespace falx::fuzz {

/// Returns why the device cannot run this kernel, or an empty string if it can.
std::string reason_to_skip(const subject& kernel, const sycl::device& device);

/// Describes the first launch that went wrong, or returns an empty string. The queue must be in order.
std::string try_kernel(const subject& kernel, sycl::queue& q, workspace& memory);

} // namespace falx::fuzz
