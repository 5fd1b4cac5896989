#pragma once

#include <sycl/detail/adl.hpp>
#include <sycl/detail/export.hpp>

#include <cstdint>

namespace falx::detail::adl_barrier {

/// SYCL 1.2.1's `reference_count` for a class that holds its state in `m_impl`. The count includes the runtime's own
/// references, so it is useful only for finding leaks.
struct reference_count_descriptor {
  using return_type = std::uint32_t;
  template <typename Object> static return_type query(const Object& object) {
    return static_cast<return_type>(object.m_impl.use_count());
  }
};

} // namespace falx::detail::adl_barrier

/// Declares an information descriptor of the class `owner`, with the return type that follows. libfalx defines its
/// `query`, which is what `owner::get_info` calls.
#define FALX_DESCRIPTOR(owner, name, ...)                                                                              \
  struct name {                                                                                                        \
    using return_type = __VA_ARGS__;                                                                                   \
    FALX_EXPORT static return_type query(const ::sycl::owner& object);                                                 \
  };
