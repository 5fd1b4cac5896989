#pragma once

// An equivalent of C++20's std::span. It is the same class under C++17 and C++20, so files built with either can
// exchange spans.

#include <sycl/detail/hide_macros.inc>

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <typename ElementType, std::size_t Extent = dynamic_extent> class span {
  template <typename U> using if_element = std::enable_if_t<std::is_convertible_v<U (*)[], ElementType (*)[]>, int>;
  template <typename Range>
  using if_range =
      if_element<std::remove_pointer_t<decltype(std::size(std::declval<Range&>()), std::data(std::declval<Range&>()))>>;
  template <std::size_t N> using if_fits = std::enable_if_t<Extent == dynamic_extent || N == Extent, int>;

public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = ElementType*;
  using const_pointer = const ElementType*;
  using reference = ElementType&;
  using const_reference = const ElementType&;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <std::size_t N = 0, if_fits<N> = 0> constexpr span() noexcept {}
  constexpr span(pointer first, size_type count) noexcept : data_(first), size_(count) {}
  template <typename U, if_element<U> = 0>
  constexpr span(pointer first, U* last) noexcept : span(first, static_cast<size_type>(last - first)) {}
  template <std::size_t N, if_fits<N> = 0> constexpr span(element_type (&array)[N]) noexcept : span(array, N) {}
  template <typename U, std::size_t N, if_element<U> = 0, if_fits<N> = 0>
  constexpr span(std::array<U, N>& array) noexcept : span(array.data(), N) {}
  template <typename U, std::size_t N, if_element<const U> = 0, if_fits<N> = 0>
  constexpr span(const std::array<U, N>& array) noexcept : span(array.data(), N) {}
  template <typename U, std::size_t N, if_element<U> = 0, if_fits<N> = 0>
  constexpr span(const span<U, N>& other) noexcept : span(other.data(), other.size()) {}

  template <typename Range, if_range<Range> = 0, std::size_t N = Extent, std::enable_if_t<N == dynamic_extent, int> = 0>
  constexpr span(Range&& range) : span(std::data(range), std::size(range)) {}
  template <typename Range, if_range<Range> = 0, std::size_t N = Extent,
            std::enable_if_t<N != dynamic_extent, long> = 0>
  constexpr explicit span(Range&& range) : span(std::data(range), std::size(range)) {}

  constexpr size_type size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(element_type); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr pointer data() const noexcept { return data_; }
  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<element_type> first(size_type count) const { return {data_, count}; }
  constexpr span<element_type> last(size_type count) const { return {end() - count, count}; }
  constexpr span<element_type> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  template <std::size_t Count> constexpr span<element_type, Count> first() const { return {data_, Count}; }
  template <std::size_t Count> constexpr span<element_type, Count> last() const { return {end() - Count, Count}; }
  template <std::size_t Offset, std::size_t Count = dynamic_extent> constexpr auto subspan() const {
    constexpr std::size_t rest = Extent == dynamic_extent ? dynamic_extent : Extent - Offset;
    return span<element_type, (Count == dynamic_extent ? rest : Count)>(subspan(Offset, Count));
  }

private:
  pointer data_ = nullptr;
  size_type size_ = 0;
};

template <typename T> span(T*, std::size_t) -> span<T>;
template <typename T> span(T*, T*) -> span<T>;
template <typename T, std::size_t N> span(T (&)[N]) -> span<T, N>;
template <typename T, std::size_t N> span(std::array<T, N>&) -> span<T, N>;
template <typename T, std::size_t N> span(const std::array<T, N>&) -> span<const T, N>;
template <typename T, std::size_t N> span(span<T, N>) -> span<T, N>;
template <typename Range> span(Range&& range) -> span<std::remove_pointer_t<decltype(std::data(range))>>;

template <typename T, std::size_t N>
span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_bytes(span<T, N> elements) noexcept {
  return {reinterpret_cast<const std::byte*>(elements.data()), elements.size_bytes()};
}

template <typename T, std::size_t N, std::enable_if_t<!std::is_const_v<T>, int> = 0>
span<std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_writable_bytes(span<T, N> elements) noexcept {
  return {reinterpret_cast<std::byte*>(elements.data()), elements.size_bytes()};
}

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
