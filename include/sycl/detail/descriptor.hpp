#pragma once

#include <sycl/detail/export.hpp>

/// Declares an information descriptor of the class `owner`, with the return type that follows. libfalx defines its
/// `query`, which is what `owner::get_info` calls.
#define FALX_DESCRIPTOR(owner, name, ...)                                                                              \
  struct name {                                                                                                        \
    using return_type = __VA_ARGS__;                                                                                   \
    FALX_EXPORT static return_type query(const ::sycl::owner& object);                                                 \
  };
