#pragma once

#include <sycl/backend.hpp>
#include <sycl/interop.hpp>
#include <sycl/khr/split_headers/version.hpp>
