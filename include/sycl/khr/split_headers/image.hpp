#pragma once

#include <sycl/accessor.hpp>
#include <sycl/image.hpp>
#include <sycl/khr/split_headers/version.hpp>
