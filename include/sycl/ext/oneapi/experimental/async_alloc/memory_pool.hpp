#pragma once

// The memory pools of sycl_ext_oneapi_async_memory_alloc, and their properties.

#include <sycl/detail/hide_macros.inc>

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

namespace falx::detail {

class async_pool;

struct pool_options {
  std::size_t threshold = 0;
  std::size_t maximum = 0;
  bool has_maximum = false;
  bool zeroed = false;
};

} // namespace falx::detail

namespace sycl::property::memory_pool {

struct initial_threshold {
  constexpr initial_threshold(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
struct maximum_size {
  constexpr maximum_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
/// It has no effect.
struct read_only {};
struct zero_init {};

using initial_threshold_key = initial_threshold;
using maximum_size_key = maximum_size;
using read_only_key = read_only;
using zero_init_key = zero_init;

} // namespace sycl::property::memory_pool

namespace sycl::ext::oneapi::experimental {

/// A namespace of its own would make `property` ambiguous in programs that use both this namespace and `sycl`.
namespace property = sycl::property;

#define FALX_POOL_PROPERTY(name)                                                                                       \
  template <> struct is_property_key<property::memory_pool::name> : std::true_type {};                                 \
  template <> struct is_property_key_of<property::memory_pool::name, memory_pool> : std::true_type {};
FALX_POOL_PROPERTY(initial_threshold)
FALX_POOL_PROPERTY(maximum_size)
FALX_POOL_PROPERTY(read_only)
FALX_POOL_PROPERTY(zero_init)
#undef FALX_POOL_PROPERTY

class FALX_EXPORT memory_pool {
  using options = falx::detail::pool_options;
  template <typename Properties>
  static constexpr bool has_sizes = Properties::template has_property<property::memory_pool::initial_threshold>() ||
                                    Properties::template has_property<property::memory_pool::maximum_size>();

public:
  template <typename Properties = empty_properties_t, falx::detail::if_property_list<Properties> = 0>
  memory_pool(const context& owner, usm::alloc kind, Properties list = {})
      : memory_pool(options_of(list), owner, nullptr, kind) {}
  template <typename Properties = empty_properties_t, falx::detail::if_property_list<Properties> = 0>
  memory_pool(const context& owner, const device& where, usm::alloc kind, Properties list = {})
      : memory_pool(options_of(list), owner, &where, kind) {}
  template <typename Properties = empty_properties_t, falx::detail::if_property_list<Properties> = 0>
  memory_pool(const queue& q, usm::alloc kind, Properties list = {}) : memory_pool(options_of(list), q, kind) {}
  /// The pool hands out parts of this USM allocation, and never grows.
  template <typename Properties = empty_properties_t, falx::detail::if_property_list<Properties> = 0,
            std::enable_if_t<!has_sizes<Properties>, int> = 0>
  memory_pool(const context& owner, void* memory, std::size_t bytes, Properties list = {})
      : memory_pool(options_of(list), owner, memory, bytes) {}

  friend bool operator==(const memory_pool& a, const memory_pool& b) noexcept { return a.m_impl == b.m_impl; }
  friend bool operator!=(const memory_pool& a, const memory_pool& b) noexcept { return a.m_impl != b.m_impl; }

  context get_context() const;
  device get_device() const;
  usm::alloc get_alloc_kind() const;
  std::size_t get_threshold() const;
  std::size_t get_reserved_size_current() const;
  std::size_t get_used_size_current() const;
  void increase_threshold_to(std::size_t bytes);

  falx::detail::async_pool& falx_impl() const noexcept { return *m_impl; }

private:
  friend context;

  memory_pool(const options& given, const context& owner, const device* where, usm::alloc kind);
  memory_pool(const options& given, const queue& q, usm::alloc kind);
  memory_pool(const options& given, const context& owner, void* memory, std::size_t bytes);
  memory_pool(std::shared_ptr<falx::detail::async_pool> impl, context owner);

  template <typename Properties> static options options_of([[maybe_unused]] const Properties& list) {
    namespace keys = property::memory_pool;
    options given;
    if constexpr (Properties::template has_property<keys::initial_threshold>())
      given.threshold = list.template get_property<keys::initial_threshold>().value;
    if constexpr (Properties::template has_property<keys::maximum_size>())
      given.maximum = list.template get_property<keys::maximum_size>().value;
    given.has_maximum = Properties::template has_property<keys::maximum_size>();
    given.zeroed = Properties::template has_property<keys::zero_init>();
    return given;
  }

  std::shared_ptr<falx::detail::async_pool> m_impl;
  context m_context;
};

} // namespace sycl::ext::oneapi::experimental

template <> struct std::hash<sycl::ext::oneapi::experimental::memory_pool> {
  size_t operator()(const sycl::ext::oneapi::experimental::memory_pool& pool) const noexcept {
    return reinterpret_cast<size_t>(&pool.falx_impl());
  }
};

#include <sycl/detail/restore_macros.inc>
