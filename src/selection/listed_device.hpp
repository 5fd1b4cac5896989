#pragma once

#include "selection/machine.hpp"

#include <string>
#include <vector>

namespace falx::selection {

/// The outcome for a device of the steps that come before the selector.
enum class standing : std::uint8_t {
  visible,
  masked,      ///< It has an id, and a mask hides it.
  not_allowed, ///< The allowlist hides it.
  duplicate,   ///< A second route to a card.
  unusable,    ///< It can take no code that Falx makes.
};

/// A device, or a sub-device that a mask names, in its place in the listing.
struct listed_device {
  const backend_descriptor* backend = nullptr;
  const platform_description* platform = nullptr;
  const device_description* description = nullptr;

  selection::standing standing = standing::visible;
  /// Why it is not visible.
  std::string reason;

  /// {1, 0} and "opencl:1.0". Both are empty for a device that has no number.
  std::vector<std::uint32_t> number;
  std::string id;
  std::uint32_t platform_number = 0;
  std::uint32_t number_in_platform = 0;

  /// The description of the first GPU listed of the same model, or else its own. Devices that share a model tie.
  const device_description* model = nullptr;
  /// Identifies the hardware in the same way in every process, whatever that process's settings.
  std::string claim_key;
};

} // namespace falx::selection
