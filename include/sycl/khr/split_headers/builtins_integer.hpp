#pragma once

#include <sycl/builtins/integer.hpp>
#include <sycl/khr/split_headers/version.hpp>
