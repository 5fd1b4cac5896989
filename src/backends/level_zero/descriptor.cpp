#include "backends/pci.hpp"
#include "backends/registry.hpp"

namespace falx::backends::level_zero {

constinit const selection::backend_descriptor descriptor{
    .name = "level_zero",
    .unlisted_aliases = {"ze"},
    .plugin_name = "PI_LEVEL_ZERO",
    .sycl_backend = sycl::backend::level_zero,
    .listing_order = 40,
    .native_vendor_id = intel_vendor_id,
};

} // namespace falx::backends::level_zero
