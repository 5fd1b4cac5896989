#pragma once

// A reduction variable, and the accumulators in which a work-group keeps its partial result.
//
// Both kinds of accumulators have the same members. All work-items of a group call `reset`, `gather` and `publish`
// together.

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/monoid.hpp>
#include <sycl/detail/work_group_collectives.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail::adl_barrier {

/// What `sycl::reduction` returns. `Target` is a pointer, or an accessor of one element.
template <typename Target, typename Monoid, int Dimensions, std::size_t Extent> struct reduction_variable {
  using monoid_type = Monoid;
  using value_type = typename Monoid::value_type;
  using partial = typename Monoid::partial;
  static constexpr int dimensions = Dimensions;
  static constexpr std::size_t extent = Extent;

  void store_result(std::size_t index, const partial& sum) const {
    value_type* values;
    if constexpr (std::is_pointer_v<Target>) {
      values = target;
    } else {
      values = target.get_pointer();
    }
    values[index] = Monoid::value_of(overwrites ? sum : combine(values[index], sum));
  }

  Target target;
  Monoid combine;
  bool overwrites; ///< True for `initialize_to_identity`, which needs a known identity.
};

/// A work-item's place in its group, counted linearly.
struct group_position {
  std::size_t item;
  std::size_t items;
};

/// Accumulators that are private to each work-item, and so stay in registers if they fit. They are combined in
/// work-item order.
template <typename Variable> class private_accumulators {
  using partial = typename Variable::partial;

public:
  using variable_type = Variable;
  using monoid_type = typename Variable::monoid_type;

  explicit private_accumulators(const Variable& reduced) noexcept : variable(reduced) {}

  const monoid_type& monoid() const noexcept { return variable.combine; }

  void reset(group_position) {
    for (partial& sum : sums_) sum = monoid().identity;
  }

  void combine(std::size_t index, const partial& value) { sums_[index] = monoid()(sums_[index], value); }

  /// Replaces this group's partial result with the combination of `count` groups' results. `source(group)` points to
  /// one group's results.
  template <typename Source> void gather(group_position place, std::size_t count, const Source& source) {
    reset(place);
    const std::size_t share = (count + place.items - 1) / place.items;
    const std::size_t end = (place.item + 1) * share < count ? (place.item + 1) * share : count;
    for (std::size_t group = place.item * share; group < end; ++group)
      for (std::size_t i = 0; i < Variable::extent; ++i) combine(i, source(group)[i]);
  }

  /// One work-item calls `store(index, sum)` for each of the group's results.
  template <typename Store> void publish(group_position place, const Store& store) {
    for (std::size_t i = 0; i < Variable::extent; ++i) {
      const partial sum = detail::reduce_work_group(sums_[i], monoid());
      if (place.item == 0) store(i, sum);
    }
  }

  const Variable& variable;

private:
  union { // The type need not have a default constructor.
    partial sums_[Variable::extent];
  };
};

/// Accumulators that the whole group shares in local memory and updates atomically. This suits large arrays, such as a
/// histogram.
template <typename Variable> class local_accumulators {
  using T = typename Variable::value_type;

public:
  using variable_type = Variable;
  using monoid_type = typename Variable::monoid_type;

  explicit local_accumulators(const Variable& reduced) noexcept
      : variable(reduced), sums_(detail::local_array<T, Variable::extent>()) {}

  const monoid_type& monoid() const noexcept { return variable.combine; }

  void reset(group_position place) {
    for (std::size_t i = place.item; i < Variable::extent; i += place.items) sums_[i] = monoid().identity;
    __falx_barrier();
  }

  void combine(std::size_t index, T value) {
    const sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group> sum(sums_[index]);
    if constexpr (operation_v<monoid_type> == operation::plus) {
      sum.fetch_add(value);
    } else {
      for (T seen = sum.load(); !sum.compare_exchange_weak(seen, monoid()(seen, value));) {
      }
    }
  }

  template <typename Source> void gather(group_position place, std::size_t count, const Source& source) {
    for (std::size_t i = place.item; i < Variable::extent; i += place.items) {
      T sum = monoid().identity;
      for (std::size_t group = 0; group < count; ++group) sum = monoid()(sum, source(group)[i]);
      sums_[i] = sum;
    }
  }

  template <typename Store> void publish(group_position place, const Store& store) {
    __falx_barrier();
    for (std::size_t i = place.item; i < Variable::extent; i += place.items) store(i, sums_[i]);
  }

  const Variable& variable;

private:
  T* sums_;
};

} // namespace falx::detail::adl_barrier

namespace falx::detail {

template <typename Variable> constexpr bool suits_local_accumulators() {
  using T = typename Variable::value_type;
  constexpr std::size_t most_in_registers = 16;
  constexpr std::size_t most_local_bytes = 16384;
  return Variable::monoid_type::has_identity && std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
         Variable::extent > most_in_registers && Variable::extent * sizeof(T) <= most_local_bytes;
}

template <typename Variable>
using accumulators_for = std::conditional_t<detail::suits_local_accumulators<Variable>(), local_accumulators<Variable>,
                                            private_accumulators<Variable>>;

} // namespace falx::detail
