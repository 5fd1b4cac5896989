#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/khr/split_headers/version.hpp>

namespace sycl::khr {

using ext::oneapi::experimental::this_group;
using ext::oneapi::experimental::this_nd_item;
using ext::oneapi::experimental::this_sub_group;

} // namespace sycl::khr

#include <sycl/detail/restore_macros.inc>
