#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

/// Checks nothing: the caller promises that the pointer points into that address space.
template <access::address_space Space, typename Element>
multi_ptr<Element, Space, access::decorated::no> static_addrspace_cast(Element* pointer) noexcept {
  return multi_ptr<Element, Space, access::decorated::no>(pointer);
}

template <access::address_space Space, typename Element, access::decorated Decorated>
multi_ptr<Element, Space, Decorated>
static_addrspace_cast(multi_ptr<Element, addrspace_generic, Decorated> pointer) noexcept {
  return khr::static_addrspace_cast<Space>(pointer.get());
}

} // namespace sycl::khr

#include <sycl/detail/restore_macros.inc>
