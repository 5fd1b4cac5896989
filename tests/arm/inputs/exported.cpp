#include "exported.hpp"

SYCL_EXTERNAL triple rotated(triple value, large weights, signed char bias) {
  return {value.y * weights.values[0], value.z * weights.values[4], value.x + static_cast<float>(bias)};
}
