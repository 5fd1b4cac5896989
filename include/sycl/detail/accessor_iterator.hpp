#pragma once

#include <sycl/detail/adl.hpp>
#include <sycl/id.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace falx::detail::adl_barrier {

/// Iterates in row-major order over a box of elements that lies inside a larger array.
template <typename T, int Dimensions> class accessor_iterator {
  using self = accessor_iterator;

public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  accessor_iterator() = default;
  accessor_iterator(T* first, const sycl::range<Dimensions>& box, const sycl::range<Dimensions>& extent,
                    std::size_t index) noexcept
      : m_first(first), m_box(box), m_extent(extent), m_index(static_cast<difference_type>(index)) {}
  template <typename U, typename = std::enable_if_t<std::is_same_v<const U, T>>>
  accessor_iterator(const accessor_iterator<U, Dimensions>& other) noexcept
      : m_first(other.m_first), m_box(other.m_box), m_extent(other.m_extent), m_index(other.m_index) {}

  reference operator*() const noexcept {
    if (m_box == m_extent) return m_first[m_index];
    return m_first[detail::linearize(detail::delinearize(static_cast<std::size_t>(m_index), m_box), m_extent)];
  }
  pointer operator->() const noexcept { return __builtin_addressof(**this); }
  reference operator[](difference_type n) const noexcept { return *(*this + n); }

  self& operator+=(difference_type n) noexcept { return m_index += n, *this; }
  self& operator-=(difference_type n) noexcept { return *this += -n; }
  self& operator++() noexcept { return *this += 1; }
  self& operator--() noexcept { return *this -= 1; }
  self operator++(int) noexcept { return ++*this - 1; }
  self operator--(int) noexcept { return --*this + 1; }

  friend self operator+(self it, difference_type n) noexcept { return it += n; }
  friend self operator+(difference_type n, self it) noexcept { return it += n; }
  friend self operator-(self it, difference_type n) noexcept { return it -= n; }
  friend difference_type operator-(const self& a, const self& b) noexcept { return a.m_index - b.m_index; }

  friend bool operator==(const self& a, const self& b) noexcept { return a.m_index == b.m_index; }
  friend bool operator!=(const self& a, const self& b) noexcept { return a.m_index != b.m_index; }
  friend bool operator<(const self& a, const self& b) noexcept { return a.m_index < b.m_index; }
  friend bool operator>(const self& a, const self& b) noexcept { return a.m_index > b.m_index; }
  friend bool operator<=(const self& a, const self& b) noexcept { return a.m_index <= b.m_index; }
  friend bool operator>=(const self& a, const self& b) noexcept { return a.m_index >= b.m_index; }

private:
  template <typename, int> friend class accessor_iterator;

  T* m_first = nullptr;
  sycl::range<Dimensions> m_box;
  sycl::range<Dimensions> m_extent;
  difference_type m_index = 0;
};

} // namespace falx::detail::adl_barrier
