#include "backends/registry.hpp"

namespace falx::backends::hip {

constinit const selection::backend_descriptor descriptor{
    .name = "hip",
    .sycl_backend = sycl::backend::hip,
    .listing_order = 50,
};

} // namespace falx::backends::hip
