#pragma once

// Older versions of DPC++ have a header of this name, and programs include it.

#include <sycl/ext/oneapi/backend/hip.hpp>
