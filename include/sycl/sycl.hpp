#pragma once

// SYCL 2020, and the extensions that real programs use.

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#ifndef SYCL_IMPLEMENTATION_FALX
#define SYCL_IMPLEMENTATION_FALX 1
#endif
#ifndef __SYCL_UNNAMED_LAMBDA__
#define __SYCL_UNNAMED_LAMBDA__ 1
#endif
#define SYCL_FEATURE_SET_FULL 1
#define __SYCL_SINGLE_SOURCE__ 1

// Programs have come to expect these from this header.
#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <vector>

#include <sycl/accessor.hpp>
#include <sycl/backend.hpp>
#include <sycl/buffer.hpp>
#include <sycl/context.hpp>
#include <sycl/detail/execution_model.hpp>
#include <sycl/detail/values.hpp>
#include <sycl/device.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/event.hpp>
#include <sycl/exception.hpp>
#include <sycl/ext/oneapi/device_global.hpp>
#include <sycl/ext/oneapi/experimental/launch_queries.hpp>
#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/handler.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/image.hpp>
#include <sycl/interop.hpp>
#include <sycl/is_device_copyable.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/platform.hpp>
#include <sycl/queue.hpp>
#include <sycl/reduction.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>
