#pragma once

// Selects a device with FALX_DEVICE's syntax, and explains why a device was chosen. See docs/selection.md.

#include <sycl/detail/hide_macros.inc>

#include <falx/explanation.hpp>
#include <sycl/device_selector.hpp>

#include <string>
#include <string_view>

namespace falx {

/// A device selector: `sycl::queue q{falx::selector{"gpu,cpu"}}`. With an empty text it is the default selector.
class FALX_EXPORT selector final : public detail::request_selector {
public:
  /// Throws `errc::invalid` if the text does not parse.
  explicit selector(std::string_view request);
};

/// Sets the request for every later use of the default selector, overriding FALX_DEVICE and sycl.conf. An empty text
/// removes the override. Throws `errc::invalid` if the text does not parse. A request that matches no device throws
/// later, when it is used.
FALX_EXPORT void set_default_device(std::string_view request);

/// The device's id, as in "cuda:1".
FALX_EXPORT std::string device_id(const sycl::device& device);

/// The choice that the default selector makes now, with a verdict and a reason for each device.
FALX_EXPORT explanation explain();
/// The same for a `falx::selector`, a `filter_selector` or an `aspect_selector`.
FALX_EXPORT explanation explain(const detail::request_selector& selector);

} // namespace falx

#include <sycl/detail/restore_macros.inc>
