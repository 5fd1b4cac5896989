#pragma once

#include <sycl/exception.hpp>
#include <sycl/khr/split_headers/version.hpp>
