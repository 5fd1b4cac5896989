#include "backends/registry.hpp"

namespace falx::backends::host {

constinit const selection::backend_descriptor descriptor{
    .name = "host",
    .aliases = {"native_cpu", "omp"},
    .unlisted_aliases = {"openmp"},
    .sycl_backend = sycl::backend::host,
    .listing_order = 20,
    .types = {selection::device_type::cpu},
    .target = &image::host_target,
    .is_host = true,
    .cpu_phrase = "the host CPU",
};

} // namespace falx::backends::host
