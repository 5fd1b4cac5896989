#pragma once

#include <sycl/specialization_id.hpp>

namespace falx::detail {
struct kernel_handler_key {};
} // namespace falx::detail

namespace sycl {

/// Holds nothing: in a kernel, the address of a specialization constant leads to its value for this launch.
class kernel_handler {
public:
  explicit kernel_handler(falx::detail::kernel_handler_key /*key*/) {}

  template <auto& Id> falx::detail::specialization_value_t<Id> get_specialization_constant() const {
    return falx::detail::read_specialization<falx::detail::specialization_value_t<Id>>(&Id);
  }
};

} // namespace sycl
