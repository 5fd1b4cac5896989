#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/context.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/property_list.hpp>

#include <mutex>

namespace falx::detail::adl_barrier {

// The bases of `use_mutex` and `context_bound`, which exist for both buffers and images.

template <property_id Id> class mutex_property : public property<Id> {
public:
  mutex_property(std::mutex& mutex) : m_mutex(&mutex) {}
  std::mutex* get_mutex_ptr() const { return m_mutex; }

private:
  std::mutex* m_mutex;
};

template <property_id Id> class context_property : public property<Id> {
public:
  context_property(sycl::context bound) : m_context(std::move(bound)) {}
  sycl::context get_context() const { return m_context; }

private:
  sycl::context m_context;
};

} // namespace falx::detail::adl_barrier

namespace sycl {

namespace property::buffer {
struct use_host_ptr : falx::detail::property<falx::detail::property_id::use_host_ptr> {};
struct use_mutex : falx::detail::mutex_property<falx::detail::property_id::use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : falx::detail::context_property<falx::detail::property_id::context_bound> {
  using context_property::context_property;
};
} // namespace property::buffer

template <typename T, int Dimensions, typename AllocatorT> class buffer;

template <typename T, int D, typename A>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, D, A>> : std::true_type {};
template <typename T, int D, typename A>
struct is_property_of<property::buffer::use_mutex, buffer<T, D, A>> : std::true_type {};
template <typename T, int D, typename A>
struct is_property_of<property::buffer::context_bound, buffer<T, D, A>> : std::true_type {};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
