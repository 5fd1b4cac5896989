#pragma once

// Algorithms that copy some elements, in order, and give their count. The ranges must not overlap.

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/scan.hpp>
#include <falx/algorithms/pending.hpp>

#include <cstddef>
#include <functional>

namespace falx::detail {

/// Whether an index starts a run of equal neighbours.
template <typename Iterator, typename Equal> struct starts_run {
  bool operator()(std::size_t i) const { return i == 0 || !equal(detail::at(first, i - 1), detail::at(first, i)); }

  Iterator first;
  Equal equal;
};

template <typename In, typename Out, typename IsKept>
algorithms::pending<std::size_t> start_selection(sycl::queue& q, In first, In last, Out out, const IsKept& is_kept) {
  device_work work(q);
  const std::size_t* const kept =
      detail::select_indices(work, detail::length(first, last), is_kept, [=](std::size_t i, std::size_t position) {
        detail::at(out, position) = detail::at(first, i);
      });
  return {std::move(work), kept, 0};
}

} // namespace falx::detail

namespace falx::algorithms::no_adl {

template <typename In, typename Out, typename Predicate>
pending<std::size_t> copy_if(sycl::queue& q, In first, In last, Out out, Predicate predicate) {
  return detail::start_selection(q, first, last, out,
                                 [=](std::size_t i) { return static_cast<bool>(predicate(detail::at(first, i))); });
}

template <typename In, typename Out, typename Equal = std::equal_to<>>
pending<std::size_t> unique_copy(sycl::queue& q, In first, In last, Out out, Equal equal = {}) {
  return detail::start_selection(q, first, last, out, detail::starts_run<In, Equal>{first, equal});
}

} // namespace falx::algorithms::no_adl

#include <sycl/detail/restore_macros.inc>
