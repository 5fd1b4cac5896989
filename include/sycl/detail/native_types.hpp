#pragma once

// Makes `backend_traits` from a list of a back end's types, named as the SYCL classes that they stand for.

#include <sycl/buffer.hpp>
#include <sycl/queue.hpp>

namespace falx::detail {

template <typename Types, typename SyclType> struct native_type {};

#define FALX_NATIVE_TYPE(name)                                                                                         \
  template <typename Types> struct native_type<Types, sycl::name> {                                                    \
    using type = typename Types::name;                                                                                 \
  };
FALX_NATIVE_TYPE(platform)
FALX_NATIVE_TYPE(device)
FALX_NATIVE_TYPE(context)
FALX_NATIVE_TYPE(queue)
FALX_NATIVE_TYPE(event)
#undef FALX_NATIVE_TYPE

template <typename Types, typename T, int D, typename Allocator>
struct native_type<Types, sycl::buffer<T, D, Allocator>> {
  using type = typename Types::buffer;
};

template <typename Types> struct traits_of {
  template <typename SyclType> using return_type = typename native_type<Types, SyclType>::type;
  template <typename SyclType> using input_type = return_type<SyclType>;
};

} // namespace falx::detail
