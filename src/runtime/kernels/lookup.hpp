#pragma once

// The registry, as the rest of the runtime sees it. Each function throws if a table is damaged.

#include "runtime/kernels/kernel_record.hpp"

namespace falx::detail {

using record_ptr = std::shared_ptr<kernel_record>;

/// Lock-free after the first time. Throws `errc::kernel_not_supported` if no unit has the kernel.
kernel_record& record_for(kernel_slot& slot);
/// Null if there is none.
record_ptr record_named(const void* name_key);
/// Each kernel once, in the order of registration.
std::vector<record_ptr> all_records();

} // namespace falx::detail
