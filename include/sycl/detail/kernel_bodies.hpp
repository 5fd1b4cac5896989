#pragma once

// One `Body` class (see kernel_entry.hpp) for each kind of launch. It constructs the item that the user's function
// object takes, and calls that object.

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/group.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/nd_item.hpp>

#include <type_traits>

namespace falx::detail {

/// Calls the user's function object, and appends a `kernel_handler` to the arguments if it takes one.
template <typename F, typename... Arguments> void invoke_kernel(const F& function, Arguments&&... arguments) {
  if constexpr (std::is_invocable_v<const F&, Arguments...>) {
    function(static_cast<Arguments&&>(arguments)...);
  } else if constexpr (std::is_invocable_v<const F&, Arguments&...>) { // As in `[](auto& index)`.
    function(arguments...);
  } else {
    static_assert(std::is_invocable_v<const F&, Arguments..., sycl::kernel_handler>,
                  "a kernel's operator() must be const, and take the item that suits its launch (item or id for a "
                  "range, nd_item for an nd_range, group for work-groups), then a reference to each reducer");
    function(static_cast<Arguments&&>(arguments)..., sycl::kernel_handler{kernel_handler_key{}});
  }
}

template <typename F, typename... Arguments>
inline constexpr bool is_kernel_of_v =
    std::disjunction_v<std::is_invocable<const F&, Arguments...>, std::is_invocable<const F&, Arguments&...>,
                       std::is_invocable<const F&, Arguments..., sycl::kernel_handler>>;

/// Runs one work-item of a range kernel, whichever kind of item it takes.
template <int Dimensions, typename F, typename... Reducers>
void invoke_range_kernel(const F& function, const sycl::id<Dimensions>& index, const sycl::range<Dimensions>& extent,
                         Reducers&... reducers) {
  using item = sycl::item<Dimensions, is_kernel_of_v<F, sycl::item<Dimensions>, Reducers&...>>;
  detail::invoke_kernel(function, item{from_kernel{}, index, extent}, reducers...);
}

template <typename F> struct single_task_body {
  static constexpr kernel_kind kind = kernel_kind::single_task;
  static constexpr int dimensions = 1;

  void operator()() const { detail::invoke_kernel(function); }

  F function;
};

template <int Dimensions, typename F> struct range_body {
  static constexpr kernel_kind kind = kernel_kind::range;
  static constexpr int dimensions = Dimensions;

  void operator()() const {
    detail::invoke_range_kernel(function, detail::global_id<Dimensions>(), detail::global_size<Dimensions>());
  }

  F function;
};

template <int Dimensions, typename F> struct offset_range_body {
  static constexpr kernel_kind kind = kernel_kind::range;
  static constexpr int dimensions = Dimensions;

  void operator()() const {
    detail::invoke_kernel(function, sycl::item<Dimensions>{from_kernel{}, detail::global_id<Dimensions>() + offset,
                                                           detail::global_size<Dimensions>(), offset});
  }

  F function;
  sycl::id<Dimensions> offset;
};

template <int Dimensions> sycl::id<Dimensions> as_launch_constant(sycl::id<Dimensions> offset) noexcept {
  offset[0] = __falx_launch_constant_64(offset[0]);
  if constexpr (Dimensions > 1) offset[1] = __falx_launch_constant_64(offset[1]);
  if constexpr (Dimensions > 2) offset[2] = __falx_launch_constant_64(offset[2]);
  return offset;
}

/// The body always holds an offset, because whether an nd_range has one is known only at run time.
template <int Dimensions, typename F> struct nd_range_body {
  static constexpr kernel_kind kind = kernel_kind::nd_range;
  static constexpr int dimensions = Dimensions;

  void operator()() const {
    detail::invoke_kernel(function, sycl::nd_item<Dimensions>{from_kernel{}, detail::as_launch_constant(offset)});
  }

  F function;
  sycl::id<Dimensions> offset;
};

/// On the CPU, one thread runs a hierarchical kernel's whole work-group, and each `parallel_for_work_item` is a loop.
/// The group's variables are therefore shared, and the implicit barriers need no code. For other devices the compiler
/// derives a form with a thread for each work-item: see src/lowering/neutral/hierarchy.hpp.
template <int Dimensions, typename F> struct hierarchical_body {
  static constexpr kernel_kind kind = kernel_kind::nd_range;
  static constexpr int dimensions = Dimensions;

  __attribute__((annotate("falx.hierarchical"))) void operator()() const {
    const sycl::range<Dimensions> items = __falx_has_item_threads() ? detail::thread_count<Dimensions>() : local_range;
    detail::invoke_kernel(function, sycl::group<Dimensions>{from_kernel{}, items});
  }

  F function;
  sycl::range<Dimensions> local_range;
};

} // namespace falx::detail
