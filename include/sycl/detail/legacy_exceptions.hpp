#pragma once

// SYCL 1.2.1's exception classes. Only <CL/sycl.hpp> and <SYCL/sycl.hpp> add them to `sycl`, because `runtime_error`
// would be ambiguous in programs that use both `namespace sycl` and `namespace std`.

#include <sycl/exception.hpp>

namespace falx::detail::legacy_exceptions {

// clang-format off
#define FALX_EXCEPTION(name, base) class FALX_EXPORT name : public base { public: using base::base; };
using sycl::exception;
FALX_EXCEPTION(runtime_error, exception)
FALX_EXCEPTION(kernel_error, runtime_error)
FALX_EXCEPTION(accessor_error, runtime_error)
FALX_EXCEPTION(nd_range_error, runtime_error)
FALX_EXCEPTION(event_error, runtime_error)
FALX_EXCEPTION(invalid_parameter_error, runtime_error)
FALX_EXCEPTION(device_error, exception)
FALX_EXCEPTION(compile_program_error, device_error)
FALX_EXCEPTION(link_program_error, device_error)
FALX_EXCEPTION(invalid_object_error, device_error)
FALX_EXCEPTION(memory_allocation_error, device_error)
FALX_EXCEPTION(platform_error, device_error)
FALX_EXCEPTION(profiling_error, device_error)
FALX_EXCEPTION(feature_not_supported, device_error)
#undef FALX_EXCEPTION
// clang-format on

} // namespace falx::detail::legacy_exceptions
