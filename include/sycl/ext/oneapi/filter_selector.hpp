#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/device_selector.hpp>
#include <sycl/khr/split_headers/version.hpp>

#include <string>

namespace sycl::ext::oneapi {

/// Takes comma-separated filters of the form `backend:type:number`, where each field is optional. Among the devices
/// that match any filter, it chooses the one that the default selector ranks first.
class FALX_EXPORT filter_selector : public falx::detail::request_selector {
public:
  /// Throws `errc::invalid` if the text does not parse.
  filter_selector(const std::string& filters);

  device select_device() const override {
    return falx::detail::is_exactly<filter_selector>(*this) ? request_selector::select_device()
                                                            : device_selector::select_device();
  }
  /// Does nothing: this selector keeps no count between calls.
  void reset() const {}
};

} // namespace sycl::ext::oneapi

#include <sycl/detail/restore_macros.inc>
