#pragma once

// DPC++ has a header of this name, with these names for HIP's types.

#include <sycl/detail/hide_macros.inc>

#include <sycl/sycl.hpp>

using HIPdevice = falx::detail::hip_types::device;
using HIPcontext = falx::detail::hip_types::context;
using HIPstream = falx::detail::hip_types::queue;
using HIPevent = falx::detail::hip_types::event;
using HIPmodule = falx::detail::hip_types::program;
using HIPdeviceptr = falx::detail::hip_types::memory;

#include <sycl/detail/restore_macros.inc>
