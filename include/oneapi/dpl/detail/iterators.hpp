#pragma once

#include <falx/algorithms/iterators.hpp>
#include <oneapi/dpl/detail/policies.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/sycl.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail::adl_barrier {

/// A position in a buffer. It cannot be dereferenced, only passed to algorithms.
template <typename T, typename Allocator>
class buffer_iterator : public iterator_facade<buffer_iterator<T, Allocator>, std::remove_const_t<T>, T&> {
public:
  buffer_iterator(sycl::buffer<T, 1, Allocator> data, std::size_t position)
      : buffer_(std::move(data)), position_(static_cast<std::ptrdiff_t>(position)) {}

  sycl::buffer<T, 1, Allocator> get_buffer() const { return buffer_; }
  std::ptrdiff_t position() const noexcept { return position_; }

  void advance(std::ptrdiff_t n) noexcept { position_ += n; }
  std::ptrdiff_t distance_from(const buffer_iterator& other) const noexcept { return position_ - other.position_; }

private:
  sycl::buffer<T, 1, Allocator> buffer_;
  std::ptrdiff_t position_;
};

} // namespace falx::detail::adl_barrier

namespace oneapi::dpl {

using falx::algorithms::counting_iterator;
using falx::algorithms::discard_iterator;
using falx::algorithms::permutation_iterator;
using falx::algorithms::transform_iterator;
using falx::algorithms::zip_iterator;

using std::advance;
using std::distance;
using std::make_reverse_iterator;
using std::reverse_iterator;

/// Access tags and `no_init` are accepted and ignored, because each algorithm knows how it uses its ranges.
template <typename T, typename Allocator, typename... Tags>
falx::detail::buffer_iterator<T, Allocator> begin(sycl::buffer<T, 1, Allocator> data, Tags...) {
  return {data, 0};
}
template <typename T, typename Allocator, typename... Tags>
falx::detail::buffer_iterator<T, Allocator> end(sycl::buffer<T, 1, Allocator> data, Tags...) {
  return {data, data.size()};
}

template <typename... Iterators> zip_iterator<Iterators...> make_zip_iterator(Iterators... sources) {
  return zip_iterator<Iterators...>(sources...);
}

template <typename Iterator, typename F>
transform_iterator<Iterator, F> make_transform_iterator(Iterator source, F function) {
  return {source, function};
}

/// `map` is an iterator of indices, or a function from a position to an index.
template <typename Source, typename Map> auto make_permutation_iterator(Source source, Map map) {
  if constexpr (std::is_invocable_v<Map, std::ptrdiff_t>) {
    return dpl::make_permutation_iterator(source, transform_iterator(counting_iterator<std::ptrdiff_t>(0), map));
  } else {
    return permutation_iterator<Source, Map>(source, map);
  }
}

} // namespace oneapi::dpl
