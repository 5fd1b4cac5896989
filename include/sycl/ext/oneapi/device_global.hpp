#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl::ext::oneapi::experimental {

template <typename T, typename Properties> class device_global;

// The properties of a `device_global` are hints that change nothing here.
enum class host_access_enum : int { read, write, read_write, none };

struct device_image_scope_key {
  using value_t = property_value<device_image_scope_key>;
};
struct device_constant_key {
  using value_t = property_value<device_constant_key>;
};
struct host_access_key {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
template <host_access_enum Access> using host_access_value = host_access_key::value_t<Access>;

#define FALX_GLOBAL_PROPERTY(key)                                                                                      \
  template <> struct is_property_key<key> : std::true_type {};                                                         \
  template <typename T, typename Properties>                                                                           \
  struct is_property_key_of<key, device_global<T, Properties>> : std::true_type {};
FALX_GLOBAL_PROPERTY(device_image_scope_key)
FALX_GLOBAL_PROPERTY(device_constant_key)
FALX_GLOBAL_PROPERTY(host_access_key)
#undef FALX_GLOBAL_PROPERTY

inline constexpr device_image_scope_key::value_t device_image_scope{};
inline constexpr device_constant_key::value_t device_constant{};
template <host_access_enum Access> inline constexpr host_access_value<Access> host_access{};
inline constexpr host_access_value<host_access_enum::read> host_access_read{};
inline constexpr host_access_value<host_access_enum::write> host_access_write{};
inline constexpr host_access_value<host_access_enum::read_write> host_access_read_write{};
inline constexpr host_access_value<host_access_enum::none> host_access_none{};

/// A static variable that has a copy on each device, which starts as the variable's initial value. Host code reaches
/// a copy through a queue's `copy` and `memcpy`.
template <typename T, typename Properties = empty_properties_t> class FALX_BOUND_VARIABLES device_global {
  static_assert(std::is_trivially_destructible_v<T>, "a device never destroys a device_global");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() = default;
  template <typename... Args> constexpr explicit device_global(const Args&... args) : m_value{args...} {}
  device_global(const device_global&) = delete;
  device_global& operator=(const device_global&) = delete;

  T& get() noexcept { return m_value; }
  const T& get() const noexcept { return m_value; }
  operator T&() noexcept { return m_value; }
  operator const T&() const noexcept { return m_value; }
  device_global& operator=(const T& value) noexcept { return m_value = value, *this; }

  template <typename Index> decltype(auto) operator[](const Index& index) noexcept { return m_value[index]; }
  template <typename Index> decltype(auto) operator[](const Index& index) const noexcept { return m_value[index]; }
  T& operator->() noexcept { return m_value; }
  const T& operator->() const noexcept { return m_value; }

  template <access::decorated IsDecorated> global_ptr<T, IsDecorated> get_multi_ptr() noexcept {
    return global_ptr<T, IsDecorated>(&m_value);
  }
  template <access::decorated IsDecorated> global_ptr<const T, IsDecorated> get_multi_ptr() const noexcept {
    return global_ptr<const T, IsDecorated>(&m_value);
  }

  template <typename Key> static constexpr bool has_property() { return Properties::template has_property<Key>(); }
  template <typename Key> static constexpr auto get_property() { return Properties::template get_property<Key>(); }

private:
  T m_value{};
};

} // namespace sycl::ext::oneapi::experimental

#include <sycl/detail/restore_macros.inc>
