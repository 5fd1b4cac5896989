#include "runtime/devices/catalogue.hpp"
#include "runtime/devices/enumerations.hpp"

#include <algorithm>

using falx::detail::device_impl;
using falx::detail::impl_of;
using falx::detail::to_sycl;

const sycl::context& falx::detail::platform_impl::default_context() {
  std::call_once(m_context_made, [this] { m_default_context.emplace(sycl::platform(*this)); });
  return *m_default_context;
}

namespace sycl {

platform::platform() : platform(device().get_platform()) {}

backend platform::get_backend() const noexcept { return m_impl->backend.sycl_backend; }

std::vector<device> platform::get_devices(info::device_type type) const {
  if (type == info::device_type::automatic) return {device(falx::detail::preferred_device(*m_impl))};
  std::vector<device> found;
  for (device_impl* member : m_impl->devices)
    if (type == info::device_type::all || type == to_sycl(member->description.type) ||
        (type == info::device_type::gpu && member->has(aspect::gpu)))
      found.emplace_back(*member);
  return found;
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(m_impl->devices, [&](const device_impl* member) { return member->has(wanted); });
}

bool platform::has_extension(const std::string& extension) const {
  return std::ranges::all_of(m_impl->devices,
                             [&](device_impl* member) { return device(*member).has_extension(extension); });
}

context platform::khr_get_default_context() const { return m_impl->default_context(); }

context platform::ext_oneapi_get_default_context() const { return m_impl->default_context(); }

std::vector<platform> platform::get_platforms() {
  std::vector<platform> found;
  for (const device_impl* member : falx::detail::catalogue::instance().visible())
    if (found.empty() || found.back().m_impl != &member->platform) found.emplace_back(member->platform);
  return found;
}

namespace info::platform {

std::string profile::query(const sycl::platform&) { return "FULL_PROFILE"; }
std::string version::query(const sycl::platform& object) { return impl_of(object).description.version; }
std::string name::query(const sycl::platform& object) { return impl_of(object).description.name; }
std::string vendor::query(const sycl::platform& object) { return impl_of(object).description.vendor; }
std::vector<std::string> extensions::query(const sycl::platform& object) {
  return impl_of(object).description.extensions;
}

} // namespace info::platform
} // namespace sycl
