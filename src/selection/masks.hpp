#pragma once

// The variables that hide numbered devices. Each parser throws `errc::invalid`, and gives nothing for a value that has
// no terms.

#include "selection/pattern.hpp"

namespace falx::selection {

struct mask {
  setting source;
  /// If this is empty, the mask accepts every device.
  std::vector<pattern> accepts;
  std::vector<pattern> discards;
  bool keeps_host = false;
  /// Whether accepting a device leaves its sub-devices hidden.
  bool exact_levels = false;

  /// Whether one of `accepts` takes the device.
  bool lists(const listed_device& device) const;
  bool discards_device(const listed_device& device) const;
  bool admits(const listed_device& device) const;
  /// False where it admits no device of that back end and type.
  bool may_admit(const backend_descriptor& backend, device_type type) const;
  /// How many levels of the device's id, and of its sub-devices' ids, the mask spells out.
  std::size_t depth_at(const listed_device& device) const;
  /// Whether the mask names exactly this sub-device, which makes it a root device.
  bool names_part(const listed_device& part) const;
};

std::optional<mask> parse_oneapi_selector(const setting& source, const registry& known);
/// ACPP_VISIBILITY_MASK and HIPSYCL_VISIBILITY_MASK.
std::optional<mask> parse_visibility_mask(const setting& source, const registry& known);
std::optional<mask> parse_device_filter(const setting& source, const registry& known);
std::optional<mask> parse_sycl_be(const setting& source, const registry& known);

} // namespace falx::selection
