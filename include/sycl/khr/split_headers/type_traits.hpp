#pragma once

#include <sycl/aspect.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/is_device_copyable.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/known_identity.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/property_list.hpp>
