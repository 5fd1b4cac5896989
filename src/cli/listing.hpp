#pragma once

// The devices of a machine, for people and for scripts.

#include "selection/inventory.hpp"

#include <falx/explanation.hpp>

namespace falx::cli {

/// What `falx ls` prints. `devices` has every back end loaded, and `record` is the default selector's.
std::string listing_text(selection::inventory& devices, const explanation& record, bool colour);

/// What `sycl-ls` prints: a line in DPC++'s format for each visible device, and with `verbose` their details after.
std::string sycl_ls_text(selection::inventory& devices, bool verbose);

} // namespace falx::cli
