#pragma once

// DPC++ has a header of this name.

#include <sycl/ext/oneapi/experimental/non_uniform_groups.hpp>
