#pragma once

// The running work-item's place in its kernel's index space, in SYCL's order of dimensions.

#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace falx::detail {

/// Opens the constructors of the classes that only the implementation may make.
struct from_kernel {
  explicit from_kernel() = default;
};

// Each axis is spelt as a constant, so that no target depends on a loop being unrolled.
#define FALX_INDEX_QUERY(result, name)                                                                                 \
  template <int Dimensions> sycl::result<Dimensions> name() noexcept {                                                 \
    if constexpr (Dimensions == 1) return {__falx_##name(0)};                                                          \
    if constexpr (Dimensions == 2) return {__falx_##name(1), __falx_##name(0)};                                        \
    if constexpr (Dimensions == 3) return {__falx_##name(2), __falx_##name(1), __falx_##name(0)};                      \
  }
FALX_INDEX_QUERY(id, global_id)
FALX_INDEX_QUERY(id, local_id)
FALX_INDEX_QUERY(id, group_id)
FALX_INDEX_QUERY(range, global_size)
FALX_INDEX_QUERY(range, local_size)
FALX_INDEX_QUERY(range, group_count)
#undef FALX_INDEX_QUERY

} // namespace falx::detail
