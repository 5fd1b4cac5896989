#pragma once

// Advice for a user who asks for a back end that Falx knows only by name, such as level_zero.

#include "selection/inventory.hpp"

#include <falx/explanation.hpp>

namespace falx::selection {

/// Returns a note for each such back end that the settings or `wanted` name, if another back end has a GPU of its
/// vendor. It may load that other back end.
std::vector<backend_note> substitutes_for(inventory& devices, const request& wanted = {});

} // namespace falx::selection
