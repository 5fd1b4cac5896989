#pragma once

// The checks that `decode` makes of a table's records, so that no other code has to. Each throws format_error.

#include "image/table.hpp"

namespace falx::image {

/// Checks each kernel's shape, and its indices into the unit's arrays and the table's modules.
void validate_kernels(const table& contents);

/// Checks the patch sites and alternatives against their modules and their kernel's arguments. The table must have
/// passed `validate_kernels`.
void validate_launch_records(const table& contents);

} // namespace falx::image
