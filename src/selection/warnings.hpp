#pragma once

// The one-line warnings that a program prints when its device is probably not the one that the user expects.

#include "selection/decision.hpp"

namespace falx::selection {

/// Returns a line for each mask or allowlist that matches no device. It skips those that name a back end not yet
/// loaded.
std::vector<std::string> unmatched_settings(inventory& devices);

/// Returns the reason for falling back to the CPU although a GPU is present. Otherwise returns `unmatched_settings`,
/// and a line if a launcher's ranks would all take one GPU. Returns nothing for a request that failed.
std::vector<std::string> warnings_for(const situation& given, const request& wanted, const decision& made);

} // namespace falx::selection
