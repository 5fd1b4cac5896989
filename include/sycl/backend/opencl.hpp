#pragma once

// The native types of the OpenCL back end. They are those of <CL/cl.h>, which a program that uses them includes itself.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/native_types.hpp>

#include <string>
#include <vector>

struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;
struct _cl_platform_id;

namespace falx::detail {

struct opencl_types {
  using platform = _cl_platform_id*;
  using device = _cl_device_id*;
  using context = _cl_context*;
  using queue = _cl_command_queue*;
  using event = std::vector<_cl_event*>;
  using buffer = std::vector<_cl_mem*>;
};

} // namespace falx::detail

namespace sycl {

template <> class backend_traits<backend::opencl> : public falx::detail::traits_of<falx::detail::opencl_types> {};

namespace opencl {

FALX_EXPORT bool has_extension(const platform& owner, const std::string& extension);
FALX_EXPORT bool has_extension(const device& owner, const std::string& extension);

} // namespace opencl
} // namespace sycl

#include <sycl/detail/restore_macros.inc>
