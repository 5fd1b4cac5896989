#pragma once

// Random-access iterators that compute their elements, for use in kernels.

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>

#include <cstddef>
#include <iterator>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail::adl_barrier {

/// Implements a random-access iterator in terms of `Self`'s `operator[]`, `advance(n)` and `distance_from(other)`.
template <typename Self, typename Value, typename Reference> class iterator_facade {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Value;
  using reference = Reference;
  using pointer = void;
  using difference_type = std::ptrdiff_t;

  Reference operator*() const { return static_cast<const Self&>(*this)[0]; }

  friend Self& operator+=(Self& it, difference_type n) { return it.advance(n), it; }
  friend Self& operator-=(Self& it, difference_type n) { return it += -n; }
  friend Self operator+(Self it, difference_type n) { return it += n; }
  friend Self operator+(difference_type n, Self it) { return it += n; }
  friend Self operator-(Self it, difference_type n) { return it -= n; }
  Self& operator++() { return static_cast<Self&>(*this) += 1; }
  Self& operator--() { return static_cast<Self&>(*this) -= 1; }
  Self operator++(int) { return ++*this - 1; }
  Self operator--(int) { return --*this + 1; }

  friend difference_type operator-(const Self& a, const Self& b) { return a.distance_from(b); }
  friend bool operator==(const Self& a, const Self& b) { return a - b == 0; }
  friend bool operator!=(const Self& a, const Self& b) { return a - b != 0; }
  friend bool operator<(const Self& a, const Self& b) { return a - b < 0; }
  friend bool operator>(const Self& a, const Self& b) { return a - b > 0; }
  friend bool operator<=(const Self& a, const Self& b) { return a - b <= 0; }
  friend bool operator>=(const Self& a, const Self& b) { return a - b >= 0; }
};

struct discarded {
  template <typename T> const discarded& operator=(const T&) const noexcept { return *this; }
};

} // namespace falx::detail::adl_barrier

namespace falx::detail {

template <typename Iterator> using reference_t = typename std::iterator_traits<Iterator>::reference;

/// Lets an iterator that holds a lambda be assigned.
template <typename F> struct assignable {
  assignable() = default;
  assignable(const F& held) : function(held) {}
  assignable(const assignable&) = default;
  assignable& operator=(const assignable& other) {
    if (this != &other) {
      function.~F();
      ::new (static_cast<void*>(&function)) F(other.function);
    }
    return *this;
  }

  F function;
};

template <typename Iterator, typename F> using transformed_t = std::invoke_result_t<const F&, reference_t<Iterator>>;

} // namespace falx::detail

namespace falx::algorithms {

template <typename Integer>
class counting_iterator : public detail::iterator_facade<counting_iterator<Integer>, Integer, Integer> {
public:
  counting_iterator() = default;
  explicit counting_iterator(Integer first) noexcept : first_(first) {}

  Integer operator[](std::ptrdiff_t n) const noexcept { return static_cast<Integer>(first_ + n); }
  void advance(std::ptrdiff_t n) noexcept { first_ = (*this)[n]; }
  std::ptrdiff_t distance_from(const counting_iterator& other) const noexcept {
    return static_cast<std::ptrdiff_t>(static_cast<std::size_t>(first_) - static_cast<std::size_t>(other.first_));
  }

private:
  Integer first_{};
};

/// An output iterator that discards whatever is written to it.
class discard_iterator : public detail::iterator_facade<discard_iterator, detail::discarded, detail::discarded> {
public:
  discard_iterator() = default;
  explicit discard_iterator(std::ptrdiff_t position) noexcept : position_(position) {}

  detail::discarded operator[](std::ptrdiff_t) const noexcept { return {}; }
  void advance(std::ptrdiff_t n) noexcept { position_ += n; }
  std::ptrdiff_t distance_from(const discard_iterator& other) const noexcept { return position_ - other.position_; }

private:
  std::ptrdiff_t position_ = 0;
};

template <typename Iterator, typename F>
class transform_iterator
    : public detail::iterator_facade<transform_iterator<Iterator, F>, std::decay_t<detail::transformed_t<Iterator, F>>,
                                     detail::transformed_t<Iterator, F>> {
public:
  transform_iterator() = default;
  explicit transform_iterator(Iterator source) : base_(source), function_(F()) {}
  transform_iterator(Iterator source, F function) : base_(source), function_(function) {}

  Iterator base() const { return base_; }
  F functor() const { return function_.function; }

  detail::transformed_t<Iterator, F> operator[](std::ptrdiff_t n) const { return function_.function(base_[n]); }
  void advance(std::ptrdiff_t n) { base_ += n; }
  std::ptrdiff_t distance_from(const transform_iterator& other) const { return base_ - other.base_; }

private:
  Iterator base_;
  detail::assignable<F> function_;
};

/// Its values are tuples, and its references tuples of references.
template <typename... Iterators>
class zip_iterator : public detail::iterator_facade<zip_iterator<Iterators...>,
                                                    std::tuple<typename std::iterator_traits<Iterators>::value_type...>,
                                                    std::tuple<detail::reference_t<Iterators>...>> {
  using references = std::tuple<detail::reference_t<Iterators>...>;

public:
  zip_iterator() = default;
  explicit zip_iterator(Iterators... sources) : bases_(sources...) {}
  explicit zip_iterator(std::tuple<Iterators...> sources) : bases_(sources) {}

  std::tuple<Iterators...> base() const { return bases_; }

  references operator[](std::ptrdiff_t n) const {
    return std::apply([n](const Iterators&... each) { return references(each[n]...); }, bases_);
  }
  void advance(std::ptrdiff_t n) {
    std::apply([n](Iterators&... each) { ((each += n), ...); }, bases_);
  }
  std::ptrdiff_t distance_from(const zip_iterator& other) const {
    return std::get<0>(bases_) - std::get<0>(other.bases_);
  }

private:
  std::tuple<Iterators...> bases_;
};

/// Element n is `source[map[n]]`.
template <typename Source, typename Map>
class permutation_iterator
    : public detail::iterator_facade<permutation_iterator<Source, Map>,
                                     typename std::iterator_traits<Source>::value_type, detail::reference_t<Source>> {
public:
  permutation_iterator() = default;
  permutation_iterator(Source source, Map indices) : source_(source), map_(indices) {}

  Source base() const { return source_; }
  Map map() const { return map_; }

  detail::reference_t<Source> operator[](std::ptrdiff_t n) const {
    return source_[static_cast<std::ptrdiff_t>(map_[n])];
  }
  void advance(std::ptrdiff_t n) { map_ += n; }
  std::ptrdiff_t distance_from(const permutation_iterator& other) const { return map_ - other.map_; }

private:
  Source source_;
  Map map_;
};

} // namespace falx::algorithms

#include <sycl/detail/restore_macros.inc>
