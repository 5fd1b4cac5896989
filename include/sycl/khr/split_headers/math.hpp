#pragma once

#include <sycl/builtins/geometric.hpp>
#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/maths.hpp>
#include <sycl/builtins/relational.hpp>
#include <sycl/khr/split_headers/version.hpp>
