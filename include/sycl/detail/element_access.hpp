#pragma once

// The container interface that every kind of accessor shares.

#include <sycl/detail/accessor_iterator.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/checks.hpp>
#include <sycl/multi_ptr.hpp>

#include <functional>

namespace sycl {
template <typename T, access::address_space Space> class atomic;
} // namespace sycl

namespace falx::detail {

/// A zero-dimensional accessor has the layout of a one-dimensional one.
constexpr int at_least_one(int dimensions) noexcept { return dimensions == 0 ? 1 : dimensions; }

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <typename T> struct plain_element {
  using type = T&;
  static type at(T* address) noexcept { return *address; }
};

template <typename T, sycl::addrspace Space> struct atomic_element {
  using type = sycl::atomic<T, Space>;
  static type at(T* address) noexcept { return type(sycl::multi_ptr<T, Space>(address)); }
};

template <typename T, sycl::access_mode Mode, sycl::addrspace Space>
using element_for = std::conditional_t<Mode == sycl::access_mode::atomic, atomic_element<T, Space>, plain_element<T>>;

/// The result of `accessor[i]` while `Left` more subscripts are needed to reach an element.
template <typename T, typename Element, int Left> struct subscript {
  decltype(auto) operator[](std::size_t index) const noexcept {
    if constexpr (Left == 1)
      return Element::at(first + index);
    else
      return subscript<T, Element, 1>{first + index * row_length, 0};
  }

  T* first;
  std::size_t row_length;
};

#ifdef __FALX_SANITIZE_SYCL__
/// Takes the place of `subscript` under the checker, and tells it whether each index is in range.
template <typename T, typename Element, int Rank, int Left> struct checked_subscript {
  decltype(auto) operator[](std::size_t next) const noexcept {
    checked_subscript<T, Element, Rank, Left - 1> rest{first, shape, extent, index};
    rest.index[Rank - Left] = next;
    if constexpr (Left == 1)
      return rest.element();
    else
      return rest;
  }

  typename Element::type element() const noexcept {
    const bool is_in_range =
        index[0] < shape[0] && index[Rank / 2] < shape[Rank / 2] && index[Rank - 1] < shape[Rank - 1];
    T* const address = first + detail::linearize(index, extent);
    return Element::at(static_cast<T*>(
        __falx_checked_element(const_cast<const std::remove_cv_t<T>*>(address), sizeof(T), is_in_range)));
  }

  T* first;
  sycl::range<Rank> shape;
  sycl::range<Rank> extent;
  sycl::id<Rank> index;
};
#endif

/// `Storage` provides `first()`, the address of the first accessed element; `shape()`, the accessed range; and
/// `extent()`, the range of the enclosing array. If `Storage::dense` is true, the two ranges are equal.
template <typename Self, typename Storage, typename T, int Dimensions, typename Element>
class element_access : protected Storage {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0, 1, 2 or 3 dimensions");
  static constexpr int rank = at_least_one(Dimensions);
  static constexpr bool is_linear = rank == 1 || Storage::dense;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<is_linear, T*, accessor_iterator<T, rank>>;
  using const_iterator = std::conditional_t<is_linear, const T*, accessor_iterator<const T, rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type size() const noexcept { return this->shape().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return static_cast<size_type>(PTRDIFF_MAX) / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_size() const noexcept { return byte_size(); }
  size_type get_count() const noexcept { return size(); }
  sycl::range<rank> get_range() const noexcept { return this->shape(); }

#ifdef __FALX_SANITIZE_SYCL__
  typename Element::type operator[](sycl::id<rank> index) const noexcept {
    return checked_subscript<T, Element, rank, 0>{address(), this->shape(), this->extent(), index}.element();
  }

  /// The tag keeps its symbol apart from that of the unchecked operator, which returns another type.
  template <typename Index, std::enable_if_t<std::is_convertible_v<const Index&, std::size_t>, int> = 0>
  __attribute__((abi_tag("checked"))) decltype(auto) operator[](const Index& index) const noexcept {
    return checked_subscript<T, Element, rank, rank>{
        address(), this->shape(), this->extent(), {}}[static_cast<std::size_t>(index)];
  }
#else
  typename Element::type operator[](sycl::id<rank> index) const noexcept {
    return Element::at(address() + detail::linearize(index, this->extent()));
  }

  template <typename Index, std::enable_if_t<std::is_convertible_v<const Index&, std::size_t>, int> = 0>
  decltype(auto) operator[](const Index& index) const noexcept {
    const auto i = static_cast<std::size_t>(index);
    if constexpr (rank == 1) {
      return Element::at(address() + i);
    } else {
      const std::size_t row = this->extent()[rank - 1];
      return subscript<T, Element, rank - 1>{address() + i * (rank == 3 ? this->extent()[1] * row : row), row};
    }
  }
#endif

  operator std::conditional_t<Dimensions == 0, typename Element::type, no_conversion&>() const noexcept {
    return Element::at(address());
  }
  template <bool Scalar = Dimensions == 0, std::enable_if_t<Scalar && !std::is_const_v<T>, int> = 0>
  const Self& operator=(const T& value) const {
    *address() = value;
    return static_cast<const Self&>(*this);
  }
  template <bool Scalar = Dimensions == 0, std::enable_if_t<Scalar && !std::is_const_v<T>, int> = 0>
  const Self& operator=(T&& value) const {
    *address() = static_cast<T&&>(value);
    return static_cast<const Self&>(*this);
  }

  iterator begin() const noexcept { return position(0); }
  iterator end() const noexcept { return position(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  void swap(Self& other) noexcept {
    const Storage mine = falx_storage();
    static_cast<Storage&>(*this) = other.falx_storage();
    static_cast<Storage&>(static_cast<element_access&>(other)) = mine;
  }

  template <typename Property> bool has_property() const noexcept {
    return this->properties().template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return this->properties().template get_property<Property>();
  }

  friend bool operator==(const Self& a, const Self& b) noexcept {
    return a.falx_storage().identity() == b.falx_storage().identity();
  }
  friend bool operator!=(const Self& a, const Self& b) noexcept { return !(a == b); }

  const Storage& falx_storage() const noexcept { return *this; }

protected:
  element_access() = default;
  template <typename... Args>
  explicit element_access(std::in_place_t /*tag*/, const Args&... args) : Storage(args...) {}

#ifdef __FALX_SANITIZE_SYCL__
  T* address() const noexcept {
    const std::size_t span =
        empty() ? 0 : detail::linearize(sycl::id<rank>(this->shape()) - std::size_t{1}, this->extent()) + 1;
    return static_cast<T*>(__falx_checked_array(this->first(), span * sizeof(T)));
  }
#else
  T* address() const noexcept { return static_cast<T*>(this->first()); }
#endif

private:
  iterator position(std::size_t index) const noexcept {
    if constexpr (is_linear)
      return address() + index;
    else
      return iterator(address(), this->shape(), this->extent(), index);
  }
};

struct accessor_hash {
  template <typename Accessor> std::size_t operator()(const Accessor& accessor) const noexcept {
    return accessor.falx_storage().identity();
  }
};

/// Enables the conversion of a readable accessor to a read-only one, whose element type may differ in const.
template <typename From, sycl::access_mode FromMode, typename To, sycl::access_mode ToMode>
using if_read_only_conversion =
    std::enable_if_t<std::is_same_v<const From, const To> && ToMode == sycl::access_mode::read &&
                         (FromMode == sycl::access_mode::read || FromMode == sycl::access_mode::read_write),
                     int>;

} // namespace falx::detail::adl_barrier
