#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/export.hpp>

namespace falx {

/// The version of the libfalx that is loaded, as in "0.1.0".
FALX_EXPORT const char* version() noexcept;

} // namespace falx

#include <sycl/detail/restore_macros.inc>
