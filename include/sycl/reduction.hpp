#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/access.hpp>
#include <sycl/detail/reduction_launch.hpp>
#include <sycl/exception.hpp>
#include <sycl/property_list.hpp>
#include <sycl/reducer.hpp>
#include <sycl/span.hpp>

#include <type_traits>

namespace sycl {

namespace property::reduction {
struct initialize_to_identity : falx::detail::property<falx::detail::property_id::initialize_to_identity> {};
} // namespace property::reduction

template <typename T, int Dimensions, typename AllocatorT> class buffer;

} // namespace sycl

namespace falx::detail {

/// Excludes properties, which occupy the combiner's position in the overloads that take no identity.
template <typename Op> using if_combiner = std::enable_if_t<!std::is_convertible_v<Op, sycl::property_list>, int>;

template <int Dimensions, std::size_t Extent, typename Target, typename Monoid>
reduction_variable<Target, Monoid, Dimensions, Extent> make_reduction(const Target& target, const Monoid& combine,
                                                                      const sycl::property_list& properties) {
  static_assert(Extent != sycl::dynamic_extent && Extent != 0, "a span to reduce needs a static extent above 0");
  const bool overwrites = properties.has_property<sycl::property::reduction::initialize_to_identity>();
  if (overwrites && !Monoid::has_identity)
    raise(sycl::errc::invalid,
          "reduction: initialize_to_identity needs an identity, and none is known for this operation: pass one");
  return {target, combine, overwrites};
}

template <typename Buffer> auto reduction_accessor(Buffer& variable, sycl::handler& handler) {
  if (variable.size() != 1) raise(sycl::errc::invalid, "reduction: the buffer must have exactly one element");
  return variable.template get_access<sycl::access_mode::read_write>(handler);
}

} // namespace falx::detail

namespace sycl {

template <typename T, int Dimensions, typename AllocatorT, typename BinaryOperation>
auto reduction(buffer<T, Dimensions, AllocatorT> variable, handler& cgh, BinaryOperation combiner,
               const property_list& properties = {}) {
  return falx::detail::make_reduction<0, 1>(falx::detail::reduction_accessor(variable, cgh),
                                            falx::detail::make_monoid<T>(combiner), properties);
}

template <typename T, int Dimensions, typename AllocatorT, typename BinaryOperation,
          falx::detail::if_combiner<BinaryOperation> = 0>
auto reduction(buffer<T, Dimensions, AllocatorT> variable, handler& cgh, const std::common_type_t<T>& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return falx::detail::make_reduction<0, 1>(falx::detail::reduction_accessor(variable, cgh),
                                            falx::detail::monoid<T, BinaryOperation, true>{combiner, identity},
                                            properties);
}

template <typename T, typename BinaryOperation>
auto reduction(T* variable, BinaryOperation combiner, const property_list& properties = {}) {
  return falx::detail::make_reduction<0, 1>(variable, falx::detail::make_monoid<T>(combiner), properties);
}

template <typename T, typename BinaryOperation, falx::detail::if_combiner<BinaryOperation> = 0>
auto reduction(T* variable, const std::common_type_t<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return falx::detail::make_reduction<0, 1>(
      variable, falx::detail::monoid<T, BinaryOperation, true>{combiner, identity}, properties);
}

template <typename T, std::size_t Extent, typename BinaryOperation>
auto reduction(span<T, Extent> variables, BinaryOperation combiner, const property_list& properties = {}) {
  return falx::detail::make_reduction<1, Extent>(variables.data(), falx::detail::make_monoid<T>(combiner), properties);
}

template <typename T, std::size_t Extent, typename BinaryOperation, falx::detail::if_combiner<BinaryOperation> = 0>
auto reduction(span<T, Extent> variables, const std::common_type_t<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return falx::detail::make_reduction<1, Extent>(
      variables.data(), falx::detail::monoid<T, BinaryOperation, true>{combiner, identity}, properties);
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
