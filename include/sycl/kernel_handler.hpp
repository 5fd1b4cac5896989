#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/specialization_id.hpp>

namespace falx::detail {
struct kernel_handler_key {};
} // namespace falx::detail

namespace sycl {

/// This class is empty. In a kernel, the compiler redirects the address of a specialization constant to its value for
/// the launch.
class kernel_handler {
public:
  explicit kernel_handler(falx::detail::kernel_handler_key /*key*/) {}

  template <auto& Id> falx::detail::specialization_value_t<Id> get_specialization_constant() const {
    return falx::detail::read_specialization<falx::detail::specialization_value_t<Id>>(&Id);
  }
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
