#pragma once

// What a built-in selector asks for. Each parser throws `errc::invalid`.

#include "selection/pattern.hpp"

namespace falx::selection {

struct request {
  /// Names it in messages.
  std::string label;
  /// Tried in order. The devices that match any pattern of one alternative are ranked together.
  std::vector<std::vector<pattern>> alternatives;
  /// Whether a device with code for none of the program's kernels is out, rather than last.
  bool needs_code = false;
};

/// The default selector's, when nothing steers it.
request any_device();
/// One that the specification obliges to match: a type's, or a set of aspects'.
request devices_matching(std::string label, pattern wanted);

/// FALX_DEVICE's grammar. Nothing for a value that has no alternatives.
std::optional<request> parse_device_request(const setting& source);
/// SYCL_DEVICE_TYPE.
request parse_device_type(const setting& source);
/// COMPUTECPP_TARGET.
request parse_computecpp_target(const setting& source);
request parse_filter_selector(const setting& source);

} // namespace falx::selection
