#pragma once

// What a built-in selector asks for. Each parser throws `errc::invalid`.

#include "selection/pattern.hpp"

namespace falx::selection {

struct request {
  /// What messages call the request.
  std::string label;
  /// Tried in order. The devices that match any pattern of one alternative are ranked together.
  std::vector<std::vector<pattern>> alternatives;
  /// Whether a device with code for none of the program's kernels is ruled out. Otherwise it ranks last.
  bool needs_code = false;
};

/// The default selector's request, when no setting steers it.
request any_device();
/// The request of a type or aspect selector. The specification obliges those to match a device that has no code.
request devices_matching(std::string label, pattern wanted);

/// FALX_DEVICE's grammar. Nothing for a value that has no alternatives.
std::optional<request> parse_device_request(const setting& source, const registry& known);
/// SYCL_DEVICE_TYPE.
request parse_device_type(const setting& source, const registry& known);
/// COMPUTECPP_TARGET.
request parse_computecpp_target(const setting& source, const registry& known);
request parse_filter_selector(const setting& source, const registry& known);

} // namespace falx::selection
