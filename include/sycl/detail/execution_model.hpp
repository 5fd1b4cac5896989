#pragma once

// Includes the index spaces, groups, atomics and group algorithms.

#include <sycl/atomic.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/device_event.hpp>
#include <sycl/ext/oneapi/adopted_names.hpp>
#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>
#include <sycl/group_algorithms.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/h_item.hpp>
#include <sycl/id.hpp>
#include <sycl/item.hpp>
#include <sycl/joint_algorithms.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/known_identity.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/private_memory.hpp>
#include <sycl/range.hpp>
#include <sycl/span.hpp>
#include <sycl/sub_group.hpp>
