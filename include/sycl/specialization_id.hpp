#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/kernel_entry.hpp>

#include <type_traits>
#include <utility>

namespace sycl {

/// The object's address identifies the constant, and its bytes are the default value.
template <typename T> class FALX_BOUND_VARIABLES specialization_id {
public:
  using value_type = T;

  template <typename... Args, typename = std::enable_if_t<std::is_constructible_v<T, Args...>>>
  explicit constexpr specialization_id(Args&&... args) : m_value(std::forward<Args>(args)...) {}

  specialization_id(const specialization_id&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;

private:
  T m_value;
};

} // namespace sycl

namespace falx::detail {

template <auto& Id> using specialization_value_t = typename std::remove_reference_t<decltype(Id)>::value_type;

/// This is not constexpr, so that the front end cannot fold a constant's default value into a kernel.
template <typename T> T read_specialization(const void* value) { return *static_cast<const T*>(value); }

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
