#pragma once

// The former extension names of features that SYCL 2020 adopted.

#include <sycl/detail/hide_macros.inc>

#include <sycl/atomic_ref.hpp>
#include <sycl/known_identity.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

using sycl::bit_and;
using sycl::bit_or;
using sycl::bit_xor;
using sycl::has_known_identity;
using sycl::has_known_identity_v;
using sycl::known_identity;
using sycl::known_identity_v;
using sycl::logical_and;
using sycl::logical_or;
using sycl::maximum;
using sycl::minimum;
using sycl::multiplies;
using sycl::plus;

using sycl::atomic_fence;
using sycl::atomic_ref;
using sycl::memory_order;
using sycl::memory_scope;

using sycl::sub_group;

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
