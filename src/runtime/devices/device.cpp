#include "backends/registry.hpp"
#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/devices/catalogue.hpp"
#include "runtime/devices/enumerations.hpp"
#include "selection/names.hpp"

#include <algorithm>
#include <ostream>

using falx::detail::impl_of;
using falx::detail::to_sycl;

namespace falx::detail {

namespace {

/// Under the checker, the CPU stands in for a GPU. So it says that it is one, and that it cannot use ordinary memory.
image::aspect_mask aspects_for(const selection::device_description& description) {
  const image::aspect_mask own = selection::aspects_of(description);
  if (active_checker == nullptr) return own;
  return (own | image::bit(sycl::aspect::gpu)) & ~image::bit(sycl::aspect::usm_system_allocations);
}

} // namespace

device_impl::device_impl(backends::device& driver, platform_impl& owner, std::string name)
    : backend(driver), description(driver.description()), platform(owner), id(std::move(name)),
      aspects(aspects_for(description)) {
  if (active_checker != nullptr) active_checker->set_machine_memory(description.memory_bytes);
}

} // namespace falx::detail

namespace sycl {
namespace {

void set_peer_access(const device& from, const device& peer, bool enabled) {
  if (!from.ext_oneapi_can_access_peer(peer))
    falx::fail(errc::invalid, "{} cannot access the memory of {}: ask ext_oneapi_can_access_peer first",
               impl_of(from).id, impl_of(peer).id);
  if (from != peer) impl_of(from).backend.set_peer_access(impl_of(peer).backend, enabled);
}

} // namespace

std::ostream& operator<<(std::ostream& out, backend which) {
  for (const auto* known : falx::backends::registry().all())
    if (known->sycl_backend == which) return out << known->name;
  return out << static_cast<int>(which);
}

backend device::get_backend() const noexcept { return m_impl->platform.backend.sycl_backend; }

platform device::get_platform() const { return platform(m_impl->platform); }

bool device::has(aspect wanted) const { return m_impl->has(wanted); }

bool device::has_extension(const std::string& extension) const {
  const auto& extensions = m_impl->description.extensions;
  return std::ranges::find(extensions, extension) != extensions.end();
}

bool device::ext_oneapi_can_access_peer(const device& peer, ext::oneapi::peer_access kind) const {
  if (peer == *this) return true;
  return &peer.m_impl->platform == &m_impl->platform &&
         m_impl->backend.can_access(peer.m_impl->backend, kind == ext::oneapi::peer_access::atomics_supported);
}

void device::ext_oneapi_enable_peer_access(const device& peer) const { set_peer_access(*this, peer, true); }

void device::ext_oneapi_disable_peer_access(const device& peer) const { set_peer_access(*this, peer, false); }

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> found;
  if (type == info::device_type::automatic) {
    for (const platform& owner : platform::get_platforms()) found.push_back(owner.get_devices(type).front());
    return found;
  }
  auto& catalogue = falx::detail::catalogue::instance();
  falx::selection::pattern wanted;
  for (const auto known : falx::selection::device_types)
    if (to_sycl(known) == type) wanted.type = known;
  if (falx::detail::active_checker != nullptr && type == info::device_type::gpu)
    wanted.type = falx::selection::device_type::cpu;
  if (wanted.type || type == info::device_type::all)
    for (auto* impl : catalogue.visible(wanted)) found.emplace_back(*impl);
  return found;
}

} // namespace sycl
