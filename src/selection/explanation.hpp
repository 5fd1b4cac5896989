#pragma once

// A verdict and a reason for each device. It covers the back ends loaded so far, and names those that are not.

#include "selection/decision.hpp"

#include <falx/explanation.hpp>

namespace falx::selection {

explanation explain(const situation& given, const request& wanted, const decision& made);

/// For a selector of the user's, which gave `scores` to the visible devices, in their order. `chosen` may be null.
explanation explain_scores(const situation& given, const std::vector<int>& scores, const listed_device* chosen);

/// Loads the back ends that the message for a failed request needs in order to list what is there.
void load_for_failure(inventory& devices, const request& wanted);

std::string_view name_of(verdict which);
/// Its id, or "opencl:-" for a device that has no number.
std::string listed_id(const device_verdict& device);
std::string text_of(const backend_note& note);
/// The allowlist and the masks in force.
std::string hiding_settings(const settings& given);

} // namespace falx::selection
