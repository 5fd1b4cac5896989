#pragma once

#include "image/table.hpp"

namespace falx::image {

/// Gives a table that was read in format 1 the records that later formats store. Every code's `index` must be in range.
/// It changes no byte of any module, so the driver's cache still serves the program. Throws format_error.
void migrate_format_1(table& contents);

} // namespace falx::image
