#pragma once

// The standard algorithms that modify ranges, except for sorting.

#include <falx/algorithms/elementwise.hpp>
#include <falx/algorithms/select.hpp>
#include <oneapi/dpl/detail/callable.hpp>
#include <oneapi/dpl/detail/device_ranges.hpp>

#include <algorithm>

namespace falx::detail {

/// Replaces a range's start with what `select(queue, first, last, out)` keeps of it, and returns the new end.
template <typename Iterator, typename Select>
Iterator select_in_place(const queue_policy& policy, Iterator first, Iterator last, const Select& select) {
  device_ranges ranges(policy);
  const auto data = detail::update_range(ranges, first, last);
  device_work spare(ranges.queue());
  auto* const kept = spare.allocate<iterator_value_t<Iterator>>(data.count);
  const std::size_t count = select(ranges.queue(), data.first, data.last, kept).get();
  ranges.finish(algorithms::copy(ranges.queue(), kept, kept + count, data.first));
  return first + static_cast<std::ptrdiff_t>(count);
}

} // namespace falx::detail

namespace oneapi::dpl {

template <typename Iterator, typename F>
void for_each(const falx::detail::queue_policy& policy, Iterator first, Iterator last, F function) {
  falx::detail::device_ranges ranges(policy);
  const auto data = falx::detail::update_range(ranges, first, last);
  ranges.finish(falx::algorithms::for_each(ranges.queue(), data.first, data.last, falx::detail::callable(function)));
}

template <typename Iterator, typename Size, typename F>
Iterator for_each_n(const falx::detail::queue_policy& policy, Iterator first, Size count, F function) {
  if (count <= 0) return first;
  dpl::for_each(policy, first, first + count, function);
  return first + count;
}

template <typename In, typename Out, typename F>
Out transform(const falx::detail::queue_policy& policy, In first, In last, Out out, F function) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  ranges.finish(falx::algorithms::transform(ranges.queue(), in.first, in.last, ranges.write(out, in.count),
                                            falx::detail::callable(function)));
  return out + (last - first);
}

template <typename In, typename Other, typename Out, typename F>
Out transform(const falx::detail::queue_policy& policy, In first, In last, Other other, Out out, F function) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  ranges.finish(falx::algorithms::transform(ranges.queue(), in.first, in.last, ranges.read(other, in.count),
                                            ranges.write(out, in.count), falx::detail::callable(function)));
  return out + (last - first);
}

template <typename In, typename Out> Out copy(const falx::detail::queue_policy& policy, In first, In last, Out out) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  ranges.finish(falx::algorithms::copy(ranges.queue(), in.first, in.last, ranges.write(out, in.count)));
  return out + (last - first);
}

template <typename In, typename Size, typename Out>
Out copy_n(const falx::detail::queue_policy& policy, In first, Size count, Out out) {
  return count <= 0 ? out : dpl::copy(policy, first, first + count, out);
}

template <typename In, typename Out>
Out reverse_copy(const falx::detail::queue_policy& policy, In first, In last, Out out) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  ranges.finish(falx::algorithms::copy(ranges.queue(), std::make_reverse_iterator(in.last),
                                       std::make_reverse_iterator(in.first), ranges.write(out, in.count)));
  return out + (last - first);
}

template <typename Iterator> void reverse(const falx::detail::queue_policy& policy, Iterator first, Iterator last) {
  falx::detail::device_ranges ranges(policy);
  const auto data = falx::detail::update_range(ranges, first, last);
  ranges.finish(falx::algorithms::for_each_index(ranges.queue(), data.count / 2, [=](std::size_t i) {
    const falx::detail::iterator_value_t<Iterator> low = falx::detail::at(data.first, i);
    falx::detail::at(data.first, i) = falx::detail::at(data.first, data.count - 1 - i);
    falx::detail::at(data.first, data.count - 1 - i) = low;
  }));
}

template <typename Iterator, typename T>
void fill(const falx::detail::queue_policy& policy, Iterator first, Iterator last, const T& value) {
  falx::detail::device_ranges ranges(policy);
  const auto out = ranges.write(first, falx::detail::length(first, last));
  ranges.finish(falx::algorithms::fill(ranges.queue(), out, out + (last - first), value));
}

template <typename Iterator, typename Size, typename T>
Iterator fill_n(const falx::detail::queue_policy& policy, Iterator first, Size count, const T& value) {
  if (count <= 0) return first;
  dpl::fill(policy, first, first + count, value);
  return first + count;
}

template <typename Iterator, typename Generator>
void generate(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Generator generator) {
  dpl::for_each(policy, first, last, [=](auto& element) { element = falx::detail::callable(generator)(); });
}

template <typename Iterator, typename Predicate, typename T>
void replace_if(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate,
                const T& value) {
  dpl::for_each(policy, first, last, [=](auto& element) {
    if (falx::detail::callable(predicate)(element)) element = value;
  });
}

template <typename Iterator, typename T>
void replace(const falx::detail::queue_policy& policy, Iterator first, Iterator last, const T& old_value,
             const T& value) {
  dpl::replace_if(policy, first, last, [=](const auto& element) { return element == old_value; }, value);
}

template <typename In, typename Out, typename Predicate>
Out copy_if(const falx::detail::queue_policy& policy, In first, In last, Out out, Predicate predicate) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  return out + ranges.finish_selection(falx::algorithms::copy_if(
                   ranges.queue(), in.first, in.last, ranges.write(out, in.count), falx::detail::callable(predicate)));
}

template <typename In, typename Out, typename Predicate>
Out remove_copy_if(const falx::detail::queue_policy& policy, In first, In last, Out out, Predicate predicate) {
  return dpl::copy_if(policy, first, last, out,
                      [=](const auto& element) { return !falx::detail::callable(predicate)(element); });
}

template <typename Iterator, typename Predicate>
Iterator remove_if(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Predicate predicate) {
  return falx::detail::select_in_place(policy, first, last, [&](sycl::queue& q, auto begin, auto end, auto out) {
    return falx::algorithms::copy_if(q, begin, end, out,
                                     [=](const auto& element) { return !falx::detail::callable(predicate)(element); });
  });
}

template <typename Iterator, typename T>
Iterator remove(const falx::detail::queue_policy& policy, Iterator first, Iterator last, const T& value) {
  return dpl::remove_if(policy, first, last, [=](const auto& element) { return element == value; });
}

template <typename In, typename Out, typename Equal = std::equal_to<>>
Out unique_copy(const falx::detail::queue_policy& policy, In first, In last, Out out, Equal equal = {}) {
  falx::detail::device_ranges ranges(policy);
  const auto in = falx::detail::read_range(ranges, first, last);
  return out + ranges.finish_selection(falx::algorithms::unique_copy(
                   ranges.queue(), in.first, in.last, ranges.write(out, in.count), falx::detail::callable(equal)));
}

template <typename Iterator, typename Equal = std::equal_to<>>
Iterator unique(const falx::detail::queue_policy& policy, Iterator first, Iterator last, Equal equal = {}) {
  return falx::detail::select_in_place(policy, first, last, [&](sycl::queue& q, auto begin, auto end, auto out) {
    return falx::algorithms::unique_copy(q, begin, end, out, falx::detail::callable(equal));
  });
}

} // namespace oneapi::dpl

FALX_STANDARD_ALGORITHM(for_each)
FALX_STANDARD_ALGORITHM(for_each_n)
FALX_STANDARD_ALGORITHM(transform)
FALX_STANDARD_ALGORITHM(copy)
FALX_STANDARD_ALGORITHM(copy_n)
FALX_STANDARD_ALGORITHM(reverse_copy)
FALX_STANDARD_ALGORITHM(reverse)
FALX_STANDARD_ALGORITHM(fill)
FALX_STANDARD_ALGORITHM(fill_n)
FALX_STANDARD_ALGORITHM(generate)
FALX_STANDARD_ALGORITHM(replace_if)
FALX_STANDARD_ALGORITHM(replace)
FALX_STANDARD_ALGORITHM(copy_if)
FALX_STANDARD_ALGORITHM(remove_copy_if)
FALX_STANDARD_ALGORITHM(remove_if)
FALX_STANDARD_ALGORITHM(remove)
FALX_STANDARD_ALGORITHM(unique_copy)
FALX_STANDARD_ALGORITHM(unique)
