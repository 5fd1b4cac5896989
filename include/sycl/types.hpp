#pragma once

// DPC++ has a header of this name, and programs include it.

#include <sycl/sycl.hpp>
