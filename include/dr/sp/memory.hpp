#pragma once

// Pointers, allocators and spans of device memory.

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/joined_iterator.hpp>
#include <dr/detail/remote_ptr.hpp>
#include <dr/sp/init.hpp>

namespace dr::sp {

template <typename T> using device_ptr = detail::remote_ptr<T, detail::single_process>;
template <typename T> using device_ref = detail::remote_ref<T, detail::single_process>;

template <typename T> using shared_allocator = sycl::usm_allocator<T, sycl::usm::alloc::shared>;

template <typename T> class device_allocator {
public:
  using value_type = T;
  using pointer = device_ptr<T>;
  using const_pointer = device_ptr<const T>;

  device_allocator(const sycl::context& context, const sycl::device& device) : context_(context), device_(device) {}
  device_allocator(const sycl::queue& q) : device_allocator(q.get_context(), q.get_device()) {}
  template <typename U>
  device_allocator(const device_allocator<U>& other) : device_allocator(other.get_context(), other.get_device()) {}

  /// Throws `errc::memory_allocation` where there is no room.
  pointer allocate(std::size_t count) {
    return detail::allocate_or_throw<T>(count, device_, context_, sycl::usm::alloc::device);
  }
  void deallocate(pointer memory, std::size_t) { sycl::free(memory.local(), context_); }

  sycl::context get_context() const { return context_; }
  sycl::device get_device() const { return device_; }
  bool operator==(const device_allocator&) const = default;

private:
  sycl::context context_;
  sycl::device device_;
};

template <typename T, typename Iter = T*> class span : public detail::view<Iter> {
public:
  span() = default;
  span(Iter first, std::size_t count) : detail::view<Iter>(first, count) {}
  span(Iter first, Iter last) : span(first, last - first) {}
  template <rng::random_access_range R>
    requires std::convertible_to<rng::iterator_t<R>, Iter>
  span(R&& r) : span(rng::begin(r), rng::size(r)) {}

  span subspan(std::size_t offset, std::size_t count) const { return {this->begin() + offset, count}; }
  span first(std::size_t count) const { return subspan(0, count); }
  span last(std::size_t count) const { return subspan(this->size() - count, count); }
};
template <typename R> span(R&&) -> span<rng::range_value_t<R>, rng::iterator_t<R>>;
template <typename Iter, typename End> span(Iter, End) -> span<std::iter_value_t<Iter>, Iter>;

/// A span that says which rank holds it.
template <typename T, typename Iter = T*> class device_span : public detail::segment<Iter> {
public:
  using detail::segment<Iter>::segment;
  device_span(const detail::segment<Iter>& other) : detail::segment<Iter>(other) {}
  template <rng::random_access_range R>
  device_span(R&& r, std::size_t rank) : device_span(rng::begin(r), rng::size(r), rank) {}
};
template <typename R> device_span(R&&, std::size_t) -> device_span<rng::range_value_t<R>, rng::iterator_t<R>>;
template <typename Iter> device_span(Iter, std::size_t, std::size_t) -> device_span<std::iter_value_t<Iter>, Iter>;

/// A distributed range over segments that it does not own.
template <typename T, typename Iter = T*> class distributed_span : public detail::view<detail::joined_iterator<Iter>> {
  using base = detail::view<detail::joined_iterator<Iter>>;

public:
  distributed_span() = default;
  template <rng::input_range R>
    requires remote_range<rng::range_reference_t<R>>
  distributed_span(R&& segments) : base(detail::join(segments)) {}
  template <distributed_range R>
    requires(!std::derived_from<std::remove_cvref_t<R>, base>)
  distributed_span(R&& r) : base(detail::join(ranges::segments(r))) {}

  auto segments() const { return this->begin().segments(this->size()); }

  distributed_span subspan(std::size_t offset, std::size_t count) const {
    distributed_span part;
    static_cast<base&>(part) = base(this->begin() + offset, count);
    return part;
  }
  distributed_span first(std::size_t count) const { return subspan(0, count); }
  distributed_span last(std::size_t count) const { return subspan(this->size() - count, count); }
};
template <rng::input_range R, typename S = rng::range_reference_t<R>>
  requires remote_range<S>
distributed_span(R&&) -> distributed_span<rng::range_value_t<S>, rng::iterator_t<S>>;
template <distributed_range R, typename S = segment_t<R>>
distributed_span(R&&) -> distributed_span<rng::range_value_t<S>, rng::iterator_t<S>>;

} // namespace dr::sp

template <typename T, typename Iter> inline constexpr bool rng::enable_borrowed_range<dr::sp::span<T, Iter>> = true;
template <typename T, typename Iter>
inline constexpr bool rng::enable_borrowed_range<dr::sp::device_span<T, Iter>> = true;
template <typename T, typename Iter>
inline constexpr bool rng::enable_borrowed_range<dr::sp::distributed_span<T, Iter>> = true;

#include <sycl/detail/restore_macros.inc>
