#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/buffer_access.hpp>

namespace sycl {

/// The constructor waits for earlier commands that conflict with the access. Later conflicting commands wait until the
/// last copy of the accessor is destroyed.
template <typename DataT, int Dimensions = 1, access_mode Mode = falx::detail::default_mode_v<DataT>>
class host_accessor : public falx::detail::buffer_access<host_accessor<DataT, Dimensions, Mode>, DataT, Dimensions,
                                                         Mode, target::host_buffer> {
  using base = typename host_accessor::buffer_access;

public:
  using base::base;
  using base::operator=;

  host_accessor() = default;
  template <typename T, access_mode From, falx::detail::if_read_only_conversion<T, From, DataT, Mode> = 0>
  host_accessor(const host_accessor<T, Dimensions, From>& other) : base(other.falx_storage()) {}

  typename base::value_type* get_pointer() const noexcept { return this->origin(); }
};

#define FALX_TAGGED_host_accessor host_accessor<T, D, Mode>
FALX_RANGED_ACCESSOR_GUIDES(host_accessor, )
#undef FALX_TAGGED_host_accessor

template <typename T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, D, Mode>> : std::true_type {};

} // namespace sycl

template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, D, Mode>> : falx::detail::accessor_hash {};

#include <sycl/detail/restore_macros.inc>
