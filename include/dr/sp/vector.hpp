#pragma once

// Vectors on one device, and one that is repeated on all.

#include <sycl/detail/hide_macros.inc>

#include <dr/algorithms.hpp>
#include <dr/sp/memory.hpp>

namespace dr::detail::no_adl {

template <typename Pointer> struct const_pointer_of;
template <typename T> struct const_pointer_of<T*> : std::type_identity<const T*> {};
template <typename T, typename World>
struct const_pointer_of<remote_ptr<T, World>> : std::type_identity<remote_ptr<const T, World>> {};

template <typename Allocator> using pointer_t = decltype(std::declval<Allocator&>().allocate(1));

/// Allocates memory that is deallocated when the last copy of the result is destroyed. A `device_ptr` also records the
/// rank.
template <typename Allocator> auto allocate_with(Allocator allocator, std::size_t count, std::size_t rank) {
  using pointer = pointer_t<Allocator>;
  pointer memory = count == 0 ? pointer() : allocator.allocate(count);
  if constexpr (!std::is_pointer_v<pointer>) memory = pointer(memory.local(), {rank});
  return std::shared_ptr<const pointer>(new pointer(memory), [allocator, count](const pointer* held) mutable {
    if (count != 0) allocator.deallocate(*held, count);
    delete held;
  });
}

} // namespace dr::detail::no_adl

namespace dr::sp {

/// Like std::vector, for trivially copyable elements in whatever memory the allocator gives.
template <typename T, typename Allocator = std::allocator<T>> class vector {
public:
  using value_type = T;
  using allocator_type = Allocator;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = detail::pointer_t<Allocator>;
  using const_pointer = typename detail::const_pointer_of<pointer>::type;
  using iterator = pointer;
  using const_iterator = const_pointer;
  using reference = std::iter_reference_t<pointer>;
  using const_reference = std::iter_reference_t<const_pointer>;

  explicit vector(const Allocator& allocator = {}) : allocator_(allocator) {}
  explicit vector(size_type count, const Allocator& allocator = {}) : vector(count, T{}, allocator) {}
  vector(size_type count, const T& value, const Allocator& allocator = {}) : vector(allocator) { resize(count, value); }
  vector(std::initializer_list<T> values, const Allocator& allocator = {})
      : vector(values.begin(), values.end(), allocator) {}
  template <std::forward_iterator It> vector(It first, It last, const Allocator& allocator = {}) : vector(allocator) {
    assign(first, last);
  }

  vector(const vector& other) : vector(other.allocator_, other.rank_) { assign(other.begin(), other.end()); }
  vector(vector&& other) noexcept : vector(other.allocator_) { swap(other); }
  vector& operator=(vector other) noexcept { return swap(other), *this; }

  void swap(vector& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(rank_, other.rank_);
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  size_type size() const noexcept { return size_; }
  size_type capacity() const noexcept { return capacity_; }
  bool empty() const noexcept { return size_ == 0; }
  Allocator get_allocator() const { return allocator_; }

  pointer data() noexcept { return memory_ ? *memory_ : pointer(); }
  const_pointer data() const noexcept { return memory_ ? *memory_ : pointer(); }
  iterator begin() noexcept { return data(); }
  const_iterator begin() const noexcept { return data(); }
  iterator end() noexcept { return data() + size_; }
  const_iterator end() const noexcept { return data() + size_; }
  reference operator[](size_type i) { return data()[i]; }
  const_reference operator[](size_type i) const { return data()[i]; }

  void clear() noexcept { size_ = 0; }

  void reserve(size_type count) {
    if (count <= capacity_) return;
    auto larger = detail::allocate_with(allocator_, count, rank_);
    copy_into(begin(), end(), *larger);
    memory_ = std::move(larger);
    capacity_ = count;
  }

  void resize(size_type count, T value = {}) {
    reserve(count);
    if (count > size_) {
      if constexpr (std::is_pointer_v<pointer>)
        std::uninitialized_fill(end(), begin() + count, value);
      else
        algorithms::fill(end(), begin() + count, value);
    }
    size_ = count;
  }

  template <std::forward_iterator It> void assign(It first, It last) {
    const auto count = static_cast<size_type>(std::distance(first, last));
    clear();
    reserve(count);
    copy_into(first, last, begin());
    size_ = count;
  }

  void push_back(T value) {
    if (size_ == capacity_) reserve(std::max<size_type>(1, 2 * capacity_));
    data()[size_++] = value;
  }

protected:
  vector(const Allocator& allocator, std::size_t rank) : allocator_(allocator), rank_(rank) {}

  Allocator allocator_;
  std::size_t rank_ = detail::no_rank;

private:
  /// A copy within host memory uses no device, so it works without `init`.
  template <typename It> static void copy_into(It first, It last, pointer out) {
    if constexpr (detail::placed_iterator<It> || detail::placed_iterator<pointer>)
      algorithms::copy(first, last, out);
    else
      std::uninitialized_copy(first, last, out);
  }

  std::shared_ptr<const pointer> memory_;
  size_type size_ = 0;
  size_type capacity_ = 0;
};

template <typename T, typename Allocator = device_allocator<T>> class device_vector : public vector<T, Allocator> {
public:
  device_vector(std::size_t count, const Allocator& allocator, std::size_t rank)
      : device_vector(count, T{}, allocator, rank) {}
  device_vector(std::size_t count, const T& value, const Allocator& allocator, std::size_t rank)
      : vector<T, Allocator>(allocator, rank) {
    this->resize(count, value);
  }

  std::size_t rank() const noexcept { return this->rank_; }
};

/// A whole vector on each rank. Nothing keeps the copies equal.
template <typename T, typename Allocator = device_allocator<T>> class duplicated_vector {
public:
  using segment_type = device_vector<T, Allocator>;
  using value_type = T;

  explicit duplicated_vector(std::size_t count = 0, const T& value = {}) : size_(count) {
    copies_.reserve(nprocs());
    for (std::size_t rank = 0; rank != nprocs(); ++rank)
      copies_.emplace_back(count, value, Allocator(context(rank), devices()[rank]), rank);
  }

  std::size_t size() const noexcept { return size_; }
  segment_type& local_vector(std::size_t rank) { return copies_.at(rank); }
  const segment_type& local_vector(std::size_t rank) const { return copies_.at(rank); }

private:
  std::size_t size_;
  std::vector<segment_type> copies_;
};

} // namespace dr::sp

#include <sycl/detail/restore_macros.inc>
