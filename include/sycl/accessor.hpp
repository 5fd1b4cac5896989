#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/buffer_access.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {

/// The constructor decides whether an accessor is a placeholder. `IsPlaceholder` is ignored.
template <typename DataT, int Dimensions = 1, access_mode Mode = falx::detail::default_mode_v<DataT>,
          target Target = target::device, access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor : public falx::detail::buffer_access<accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>, DataT,
                                                    Dimensions, Mode, Target> {
  using base = typename accessor::buffer_access;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<typename base::value_type, addrspace::global_space, IsDecorated>;

  using base::base;
  using base::operator=;

  accessor() = default;
  template <typename T, access_mode From, falx::detail::if_read_only_conversion<T, From, DataT, Mode> = 0>
  accessor(const accessor<T, Dimensions, From, Target, IsPlaceholder>& other) : base(other.falx_storage()) {}
  /// Converts between placeholder arguments. Other implementations deduce `true_t` for a placeholder, so programs name
  /// that type.
  template <access::placeholder Other>
  accessor(const accessor<DataT, Dimensions, Mode, Target, Other>& other) : base(other.falx_storage()) {}

  bool is_placeholder() const noexcept { return this->handle().is_placeholder(); }

  auto get_pointer() const noexcept {
    if constexpr (Target == target::device)
      return global_ptr<typename base::value_type>(this->origin());
    else if constexpr (Target == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT*>(this->origin()));
    else
      return this->origin();
  }

  template <access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->origin());
  }
};

/// SYCL 1.2.1's spelling of `local_accessor`.
template <typename DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, Mode, target::local, IsPlaceholder>
    : public falx::detail::local_access<accessor<DataT, Dimensions, Mode, target::local, IsPlaceholder>, DataT,
                                        Dimensions, Mode> {
  using base = typename accessor::local_access;

public:
  using base::base;
  using base::operator=;
};

#define FALX_TAGGED_accessor accessor<T, D, Mode, falx::detail::tag_traits<Tag>::target>
FALX_RANGED_ACCESSOR_GUIDES(accessor, )
FALX_RANGED_ACCESSOR_GUIDES(accessor, handler&, )
#undef FALX_TAGGED_accessor

template <typename T, int D, access_mode Mode, target Target, access::placeholder IsPlaceholder>
struct is_property_of<property::no_init, accessor<T, D, Mode, Target, IsPlaceholder>> : std::true_type {};

} // namespace sycl

template <typename T, int D, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder IsPlaceholder>
struct std::hash<sycl::accessor<T, D, Mode, Target, IsPlaceholder>> : falx::detail::accessor_hash {};

#include <sycl/detail/restore_macros.inc>
