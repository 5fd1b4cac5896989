#pragma once

// The record of calls and launches behind `take_calls` and `take_launches`. Each thread writes to its own part.

#include "stand_in.hpp"

#include <string_view>

namespace stand_in_cuda {

/// Each view must stay valid for good.
void note_call(std::string_view name);
/// `shape` has no symbol and no PTX, since copying those would cost more than the rest of the launch.
void note_launch(const launch& shape, std::string_view symbol, std::string_view ptx);
/// Adds a number to the name of this thread's latest call, as in "cuMemAdvise 1".
void note_argument(int value);

} // namespace stand_in_cuda
