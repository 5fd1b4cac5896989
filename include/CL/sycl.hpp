#pragma once

// SYCL under its 1.2.1 names.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/legacy_exceptions.hpp>
#include <sycl/sycl.hpp>

#define CL_SYCL_LANGUAGE_VERSION 121

namespace sycl {

using namespace falx::detail::legacy_exceptions;

template <typename T, typename Allocator = std::allocator<T>> using vector_class = std::vector<T, Allocator>;
using string_class = std::string;
template <typename Signature> using function_class = std::function<Signature>;
using mutex_class = std::mutex;
template <typename T> using shared_ptr_class = std::shared_ptr<T>;
template <typename T> using unique_ptr_class = std::unique_ptr<T>;
template <typename T> using weak_ptr_class = std::weak_ptr<T>;
template <typename T> using hash_class = std::hash<T>;
using exception_ptr_class = std::exception_ptr;

} // namespace sycl

namespace cl {
namespace sycl = ::sycl;
} // namespace cl

#include <sycl/detail/restore_macros.inc>
