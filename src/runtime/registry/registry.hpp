#pragma once

// The kernels of the program and of the libraries that it has loaded. A unit is the code of one source file. Its table
// is decoded when first needed, and a damaged table makes these functions throw `sycl::exception`.

#include "image/unit.hpp"
#include "runtime/registry/kernel_record.hpp"

#include <cstdint>
#include <functional>

namespace falx::detail {

using record_ptr = std::shared_ptr<kernel_record>;
using record_list = std::vector<record_ptr>;

/// Returns a number that changes whenever a unit is added or removed. It takes no lock.
std::uint64_t registry_generation() noexcept;

/// Returns each kernel once, in the order of registration. A kernel that was finished at link time takes the place of
/// its unfinished version.
record_list all_records();
/// Visits the description of each of those.
void for_each_kernel(const std::function<void(const image::kernel&)>& visit);
/// Serves as `backends::kernel_source::for_each_other`.
void for_each_other_code(const image::kernel& after, const selection::device_description& device,
                         const source_visitor& visit);

/// Takes no lock after the first time. Throws `errc::kernel_not_supported` if no unit has the kernel.
kernel_record& record_for(kernel_slot& slot);
/// Returns null if no kernel has that name.
record_ptr record_named(const void* name_key);

/// Unregisters a unit, and returns its records, or null if its table was never decoded. It never throws.
std::unique_ptr<record_list> remove_unit(image::unit& unit);

} // namespace falx::detail
