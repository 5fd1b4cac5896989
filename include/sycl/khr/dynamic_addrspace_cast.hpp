#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

/// Null unless the pointer points into that address space.
template <access::address_space Space, typename Element>
multi_ptr<Element, Space, access::decorated::no> dynamic_addrspace_cast(Element* pointer) noexcept {
  return sycl::address_space_cast<Space, access::decorated::no>(pointer);
}

template <access::address_space Space, typename Element, access::decorated Decorated>
multi_ptr<Element, Space, Decorated>
dynamic_addrspace_cast(multi_ptr<Element, addrspace_generic, Decorated> pointer) noexcept {
  return khr::dynamic_addrspace_cast<Space>(pointer.get());
}

} // namespace sycl::khr

#include <sycl/detail/restore_macros.inc>
