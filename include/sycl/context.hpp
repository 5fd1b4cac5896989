#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/exception.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

#include <memory>

namespace falx::detail {
class context_impl;
inline context_impl& impl_of(const sycl::context& context) noexcept;
} // namespace falx::detail

namespace sycl {

namespace info::context {
FALX_DESCRIPTOR(context, platform, ::sycl::platform)
FALX_DESCRIPTOR(context, devices, std::vector<::sycl::device>)
FALX_DESCRIPTOR(context, atomic_memory_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(context, atomic_fence_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(context, atomic_memory_scope_capabilities, std::vector<memory_scope>)
FALX_DESCRIPTOR(context, atomic_fence_scope_capabilities, std::vector<memory_scope>)
struct reference_count : falx::detail::reference_count_descriptor {};
} // namespace info::context

namespace usm {
enum class alloc : int;
} // namespace usm
namespace ext::oneapi::experimental {
class memory_pool;
} // namespace ext::oneapi::experimental

/// A set of devices of one platform. Creating a context does not initialise its devices.
class FALX_EXPORT context {
public:
  explicit context(const property_list& properties = {}) : context(device(), properties) {}
  explicit context(async_handler handler, const property_list& properties = {})
      : context(device(), std::move(handler), properties) {}
  explicit context(const device& member, const property_list& properties = {})
      : context(member, async_handler{}, properties) {}
  explicit context(const device& member, async_handler handler, const property_list& properties = {});
  explicit context(const platform& owner, const property_list& properties = {})
      : context(owner, async_handler{}, properties) {}
  explicit context(const platform& owner, async_handler handler, const property_list& properties = {});
  explicit context(const std::vector<device>& members, const property_list& properties = {})
      : context(members, async_handler{}, properties) {}
  explicit context(const std::vector<device>& members, async_handler handler, const property_list& properties = {});
  explicit context(falx::detail::context_impl& impl);

  friend bool operator==(const context& left, const context& right) noexcept { return left.m_impl == right.m_impl; }
  friend bool operator!=(const context& left, const context& right) noexcept { return left.m_impl != right.m_impl; }

  template <typename Property> bool has_property() const noexcept { return own_properties().has_property<Property>(); }
  template <typename Property> Property get_property() const { return own_properties().get_property<Property>(); }

  backend get_backend() const noexcept;
  /// From SYCL 1.2.1.
  bool is_host() const { return get_backend() == backend::host; }
  platform get_platform() const;
  std::vector<device> get_devices() const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device& where, usm::alloc kind) const;

  template <typename Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <typename Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }

private:
  friend falx::detail::reference_count_descriptor;
  friend falx::detail::context_impl& falx::detail::impl_of(const context& context) noexcept;

  const property_list& own_properties() const noexcept;

  std::shared_ptr<falx::detail::context_impl> m_impl;
};

} // namespace sycl

inline falx::detail::context_impl& falx::detail::impl_of(const sycl::context& context) noexcept {
  return *context.m_impl;
}

template <> struct std::hash<sycl::context> {
  size_t operator()(const sycl::context& context) const noexcept {
    return hash<const void*>{}(&falx::detail::impl_of(context));
  }
};

#include <sycl/detail/restore_macros.inc>
