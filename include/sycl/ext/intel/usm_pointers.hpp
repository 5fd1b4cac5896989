#pragma once

// sycl_ext_intel_usm_address_spaces. Every target treats both of its spaces as global memory.

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

namespace ext::intel {

#define FALX_POINTER_ALIASES(place)                                                                                    \
  template <typename Element, access::decorated Decorated = access::decorated::legacy>                                 \
  using place##_ptr = multi_ptr<Element, addrspace::ext_intel_global_##place##_space, Decorated>;                      \
  template <typename Element> using raw_##place##_ptr = place##_ptr<Element, access::decorated::no>;                   \
  template <typename Element> using decorated_##place##_ptr = place##_ptr<Element, access::decorated::yes>;
FALX_POINTER_ALIASES(device)
FALX_POINTER_ALIASES(host)
#undef FALX_POINTER_ALIASES

} // namespace ext::intel

// The names of the extension's first version.
using ext::intel::device_ptr;
using ext::intel::host_ptr;

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
