#pragma once

#include "runtime/devices/device_impl.hpp"

namespace falx::detail {

/// What `sycl::context` points to. It never changes.
class context_impl : public std::enable_shared_from_this<context_impl> {
public:
  /// Throws `errc::invalid` if there are no devices, or they are of several platforms.
  context_impl(const std::vector<sycl::device>& members, sycl::async_handler on_errors, sycl::property_list given);

  /// Whether the device, or one that it was split from, is a member.
  bool contains(const device_impl& device) const;

  /// Without repeats, and never empty.
  const std::vector<device_impl*> devices;
  platform_impl& platform;
  /// Empty where the user gave none.
  const sycl::async_handler handler;
  const sycl::property_list properties;
  /// The user's native context that it stands for, if any. `make_context` sets it before anyone else sees the context.
  backends::held_native adopted;
};

/// Returns the native context in which that device of the context works. It adds no reference.
inline backends::native_handle native_context_of(const context_impl& context, device_impl& device) {
  return context.adopted ? backends::handle_of(context.adopted) : device.backend.interop().native_context();
}

} // namespace falx::detail
