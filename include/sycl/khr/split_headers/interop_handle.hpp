#pragma once

#include <sycl/interop_handle.hpp>
#include <sycl/khr/split_headers/version.hpp>
