#pragma once

// Queries for the current work-item's position in the index space, in SYCL's order of dimensions.

#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace falx::detail {

/// A tag for the constructors of classes that only the implementation may create, such as `item` and `group`.
struct from_kernel {
  explicit from_kernel() = default;
};

// Each axis is written as a literal, because targets need a constant there and must not rely on loop unrolling.
#define FALX_INDEX_QUERY(result, name)                                                                                 \
  template <int Dimensions> sycl::result<Dimensions> name() noexcept {                                                 \
    if constexpr (Dimensions == 1) return {__falx_##name(0)};                                                          \
    if constexpr (Dimensions == 2) return {__falx_##name(1), __falx_##name(0)};                                        \
    if constexpr (Dimensions == 3) return {__falx_##name(2), __falx_##name(1), __falx_##name(0)};                      \
  }
FALX_INDEX_QUERY(id, global_id)
FALX_INDEX_QUERY(id, local_id)
FALX_INDEX_QUERY(id, group_id)
FALX_INDEX_QUERY(id, thread_id)
FALX_INDEX_QUERY(range, thread_count)
FALX_INDEX_QUERY(range, global_size)
FALX_INDEX_QUERY(range, local_size)
FALX_INDEX_QUERY(range, group_count)
#undef FALX_INDEX_QUERY

} // namespace falx::detail
