#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"

#include <algorithm>

namespace falx::detail {
namespace {

std::vector<device_impl*> distinct_members(const std::vector<sycl::device>& members) {
  if (members.empty()) fail(sycl::errc::invalid, "a context needs at least one device, and the list is empty");
  const device_impl& first = impl_of(members.front());
  std::vector<device_impl*> distinct;
  for (const sycl::device& member : members) {
    device_impl& impl = impl_of(member);
    if (&impl.platform != &first.platform)
      fail(sycl::errc::invalid, "{} and {} are of different platforms: give each its own context", first.id, impl.id);
    if (std::ranges::find(distinct, &impl) == distinct.end()) distinct.push_back(&impl);
  }
  return distinct;
}

/// What a query's list has for every device of the context.
template <typename Descriptor> typename Descriptor::return_type common_to(const sycl::context& context) {
  const auto members = context.get_devices();
  auto common = members.front().get_info<Descriptor>();
  for (const sycl::device& member : members) {
    const auto own = member.get_info<Descriptor>();
    std::erase_if(common, [&](auto value) { return std::ranges::find(own, value) == own.end(); });
  }
  return common;
}

} // namespace

context_impl::context_impl(const std::vector<sycl::device>& members, sycl::async_handler on_errors,
                           sycl::property_list given)
    : devices(distinct_members(members)), platform(devices.front()->platform), handler(std::move(on_errors)),
      properties(std::move(given)) {}

bool context_impl::contains(const device_impl& device) const {
  return std::ranges::find(devices, &device) != devices.end() || (device.parent != nullptr && contains(*device.parent));
}

} // namespace falx::detail

namespace sycl {

context::context(const device& member, async_handler handler, const property_list& properties)
    : context(std::vector{member}, std::move(handler), properties) {}

context::context(const platform& owner, async_handler handler, const property_list& properties)
    : context(owner.get_devices(), std::move(handler), properties) {}

context::context(const std::vector<device>& members, async_handler handler, const property_list& properties)
    : m_impl(std::make_shared<falx::detail::context_impl>(members, std::move(handler), properties)) {}

context::context(falx::detail::context_impl& impl) : m_impl(impl.shared_from_this()) {}

backend context::get_backend() const noexcept { return get_platform().get_backend(); }

platform context::get_platform() const { return platform(m_impl->platform); }

std::vector<device> context::get_devices() const {
  std::vector<device> members;
  for (auto* member : m_impl->devices) members.emplace_back(*member);
  return members;
}

const property_list& context::own_properties() const noexcept { return m_impl->properties; }

namespace info::context {

sycl::platform platform::query(const sycl::context& object) { return object.get_platform(); }
std::vector<sycl::device> devices::query(const sycl::context& object) { return object.get_devices(); }

#define FALX_COMMON_TO_DEVICES(name)                                                                                   \
  name::return_type name::query(const sycl::context& object) { return falx::detail::common_to<device::name>(object); }
FALX_COMMON_TO_DEVICES(atomic_memory_order_capabilities)
FALX_COMMON_TO_DEVICES(atomic_fence_order_capabilities)
FALX_COMMON_TO_DEVICES(atomic_memory_scope_capabilities)
FALX_COMMON_TO_DEVICES(atomic_fence_scope_capabilities)

} // namespace info::context
} // namespace sycl
