#pragma once

#include <sycl/detail/hide_macros.inc>

#include <dr/detail/segmented_container.hpp>
#include <dr/sp/vector.hpp>

namespace dr::sp {

/// One block on each rank, sized by the shares given to `init`.
template <typename T, typename Allocator = device_allocator<T>>
class distributed_vector
    : public detail::segmented_container<detail::pointer_t<Allocator>,
                                         typename detail::const_pointer_of<detail::pointer_t<Allocator>>::type> {
  static_assert(sycl::is_device_copyable_v<T>, "a distributed vector's elements are copied as bytes");
  using pointer = detail::pointer_t<Allocator>;

public:
  using allocator_type = Allocator;

  distributed_vector() = default;
  explicit distributed_vector(std::size_t count, const T& value = {}) {
    allocate(count);
    algorithms::fill(*this, value);
  }
  distributed_vector(std::initializer_list<T> values) {
    allocate(values.size());
    algorithms::copy(values, this->begin());
  }

  distributed_vector(const distributed_vector& other) : distributed_vector() {
    allocate(other.size());
    algorithms::copy(other, this->begin());
  }
  distributed_vector(distributed_vector&&) noexcept = default;
  distributed_vector& operator=(const distributed_vector& other) { return *this = distributed_vector(other); }
  distributed_vector& operator=(distributed_vector&&) noexcept = default;

  /// Partitions the vector again, so any element may move to another rank.
  void resize(std::size_t count, const T& value = {}) {
    if (count == this->size()) return;
    distributed_vector resized;
    resized.allocate(count);
    algorithms::fill(algorithms::copy(views::take(*this, count), resized.begin()), resized.end(), value);
    *this = std::move(resized);
  }

private:
  void allocate(std::size_t count) {
    const auto starts = detail::block_starts(count, detail::single_process::started().shares);
    auto whole = std::make_shared<detail::layout<pointer>>();
    for (std::size_t rank = 0; rank != nprocs(); ++rank) {
      const std::size_t length = starts[rank + 1] - starts[rank];
      if (length == 0) continue;
      blocks_.push_back(detail::allocate_with(Allocator(context(rank), devices()[rank]), length, rank));
      whole->append({*blocks_.back(), length, rank});
    }
    this->layout_ = std::move(whole);
  }

  std::vector<std::shared_ptr<const pointer>> blocks_;
};

} // namespace dr::sp

#include <sycl/detail/restore_macros.inc>
