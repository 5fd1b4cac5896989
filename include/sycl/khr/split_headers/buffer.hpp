#pragma once

#include <sycl/buffer.hpp>
#include <sycl/khr/split_headers/version.hpp>
