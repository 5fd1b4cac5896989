#pragma once

// The tool's JSON, whose form docs/falx-tool.md gives. What `falx ls --json` writes is also a machine file.

#include "cli/test_report.hpp"
#include "selection/inventory.hpp"

#include <falx/explanation.hpp>

namespace falx::cli {

/// `devices` lists `source` with every back end loaded, and `record` is the default selector's on it.
std::string listing_json(selection::machine& source, selection::inventory& devices, const explanation& record);

std::string explanation_json(const explanation& record);

/// `record` explains the choice of the device that was tested.
std::string test_json(const test_report& report, const explanation& record);

/// Throws `errc::invalid`, naming `path` and the place in the file.
selection::described_machine parse_machine(std::string_view text, const std::string& path,
                                           const selection::registry& known);

} // namespace falx::cli
