#pragma once

// oneDPL's algorithms accept buffers and host containers, but kernels need device memory. `device_ranges` makes the
// ranges of one call accessible to kernels, and writes the results back.

#include <sycl/detail/checks.hpp>

#include <falx/algorithms/iterators.hpp>
#include <falx/algorithms/pending.hpp>
#include <oneapi/dpl/detail/iterators.hpp>
#include <oneapi/dpl/detail/policies.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>

namespace falx::detail {

template <typename Iterator, typename = void> inline constexpr bool is_passed_directly_v = false;
template <typename Iterator>
inline constexpr bool is_passed_directly_v<Iterator, std::void_t<typename Iterator::is_passed_directly>> =
    Iterator::is_passed_directly::value;
template <typename T> inline constexpr bool is_passed_directly_v<algorithms::counting_iterator<T>> = true;
template <> inline constexpr bool is_passed_directly_v<algorithms::discard_iterator> = true;

/// True for the iterators of std::vector and std::string.
template <typename Iterator> inline constexpr bool wraps_pointer_v = false;
#ifdef __GLIBCXX__
template <typename T, typename Container>
inline constexpr bool wraps_pointer_v<__gnu_cxx::__normal_iterator<T*, Container>> = true;
#endif

class device_ranges {
  enum class use { read, write, update };
  /// Stands for a length that is not known, such as that of the source of a permutation.
  static constexpr std::size_t unknown = ~std::size_t{0};

public:
  explicit device_ranges(const queue_policy& policy) : work_(policy.queue()), left_running_(policy.left_running) {}

  sycl::queue& queue() noexcept { return work_.queue(); }

  // Each gives an iterator that kernels can use, for `count` elements.
  template <typename Iterator> auto read(const Iterator& first, std::size_t count) {
    return bind<use::read>(first, count);
  }
  template <typename Iterator> auto write(const Iterator& first, std::size_t count) {
    return bind<use::write>(first, count);
  }
  template <typename Iterator> auto update(const Iterator& first, std::size_t count) {
    return bind<use::update>(first, count);
  }

  /// Whether kernels use the caller's own memory, so that they may outlive this object.
  bool is_direct() const noexcept { return is_direct_; }

  /// Waits, and brings what was written back to the host's containers.
  void finish(algorithms::pending<> started) {
    if (left_running_ != nullptr && is_direct_) return void(left_running_->emplace(std::move(started)));
    started.wait();
    write_back(unknown);
  }

  /// Like `finish`, for an algorithm that returns the length of its outputs. Only that many elements are written back,
  /// because the outputs may have no room for more.
  std::ptrdiff_t finish_selection(algorithms::pending<std::size_t> started) {
    const std::size_t written = started.get();
    write_back(written);
    return static_cast<std::ptrdiff_t>(written);
  }

private:
  void write_back(std::size_t written) {
    for (const auto& copy : write_backs_) copy(written);
  }

  template <use Use, typename Iterator> auto bind(const Iterator& first, std::size_t count) {
    if constexpr (is_passed_directly_v<Iterator>) {
      return first;
    } else if constexpr (wraps_pointer_v<Iterator>) {
      return bind<Use>(first.base(), count);
    } else if constexpr (std::is_pointer_v<Iterator>) {
      return is_reachable(first) ? first : Iterator{stage<Use>(first, count)};
    } else {
      return stage<Use>(first, count);
    }
  }

  template <use Use, typename T, typename Allocator>
  T* bind(const buffer_iterator<T, Allocator>& first, std::size_t count) {
    auto data = first.get_buffer();
    const auto position = static_cast<std::size_t>(first.position());
    if (position > data.size() || (count != unknown && Use != use::write && count > data.size() - position))
      raise(sycl::errc::invalid, "oneDPL: a range runs past the end of its buffer");
    if (count == 0 || data.size() == 0) return nullptr;

    // A group with only an accessor moves the buffer to the device. The data stays there, because the call blocks.
    constexpr auto mode = Use == use::read ? sycl::access_mode::read : sycl::access_mode::read_write;
    const T* address = nullptr;
    const auto move_to_device = [&](sycl::handler& cgh) {
      const auto access = data.template get_access<mode>(cgh);
      const command_group::capture scope(commands_of(cgh));
      address = std::remove_const_t<decltype(access)>(access).get_pointer();
    };
    // An event that is kept would cost a marker at the next command.
    if (queue().is_in_order())
      queue().submit(move_to_device);
    else
      queue().submit(move_to_device).wait_and_throw();
    is_direct_ = false;
    FALX_IF_CHECKED(__falx_checked_lend(address);)
    return const_cast<T*>(address) + position;
  }

  template <use Use, typename Iterator, typename F>
  auto bind(const algorithms::transform_iterator<Iterator, F>& first, std::size_t count) {
    return algorithms::transform_iterator(bind<in_part(Use)>(first.base(), count), first.functor());
  }

  template <use Use, typename... Iterators>
  auto bind(const algorithms::zip_iterator<Iterators...>& first, std::size_t count) {
    return std::apply(
        [&](const auto&... each) { return oneapi::dpl::make_zip_iterator(this->bind<Use>(each, count)...); },
        first.base());
  }

  template <use Use, typename Source, typename Map>
  auto bind(const algorithms::permutation_iterator<Source, Map>& first, std::size_t count) {
    return algorithms::permutation_iterator(bind<in_part(Use)>(first.base(), unknown), read(first.map(), count));
  }

  template <use Use, typename T, typename Allocator>
  auto bind(const std::reverse_iterator<buffer_iterator<T, Allocator>>& first, std::size_t) {
    return std::make_reverse_iterator(bind<in_part(Use)>(first.base(), unknown));
  }

  template <use Use, typename T> auto bind(const std::reverse_iterator<T*>& first, std::size_t count) {
    if (count == 0 || is_reachable(first.base() - 1)) return first;
    return std::make_reverse_iterator(static_cast<T*>(stage<in_part(Use)>(first.base() - count, count)) + count);
  }

  /// Returns the use of a range that is only partly accessed. A write becomes an update, to keep the other elements.
  static constexpr use in_part(use whole) noexcept { return whole == use::write ? use::update : whole; }

  bool is_reachable(const void* memory) {
    const sycl::device device = queue().get_device(); // Under -fsanitize=sycl, the host device is as strict as a GPU.
    return (device.get_backend() == sycl::backend::host && device.has(sycl::aspect::usm_system_allocations)) ||
           sycl::get_pointer_type(memory, queue().get_context()) != sycl::usm::alloc::unknown;
  }

  /// Returns a temporary copy of a host range in device memory.
  template <use Use, typename Iterator> iterator_value_t<Iterator>* stage(const Iterator& first, std::size_t count) {
    using T = iterator_value_t<Iterator>;
    if (count == unknown)
      raise(sycl::errc::invalid, "oneDPL: the source of a permutation_iterator must be in USM or in a buffer");
    is_direct_ = false;
    T* const staged = work_.allocate<T>(count);
    if constexpr (Use != use::write) {
      through_array<true>(first, count, [&](const T* array) { work_.copy(array, staged, count); });
    }
    if constexpr (Use != use::read && std::is_assignable_v<reference_t<Iterator>, T>) {
      write_backs_.emplace_back([this, first, count, staged](std::size_t written) {
        written = std::min(written, count);
        through_array<false>(first, written, [&](T* array) { work_.copy(staged, array, written); });
      });
    }
    return staged;
  }

  /// Calls `copy` with a contiguous array for the host range, using a temporary array if the iterator is not a pointer.
  template <bool Reads, typename Iterator, typename Copy>
  void through_array(const Iterator& first, std::size_t count, const Copy& copy) {
    if constexpr (std::is_pointer_v<Iterator>) {
      copy(first);
      work_.wait();
    } else {
      const auto array = std::make_unique<iterator_value_t<Iterator>[]>(count);
      if constexpr (Reads) std::copy_n(first, count, array.get());
      through_array<Reads>(array.get(), count, copy);
      if constexpr (!Reads) std::copy_n(array.get(), count, first);
    }
  }

  device_work work_;
  std::optional<algorithms::pending<>>* left_running_;
  std::vector<std::function<void(std::size_t)>> write_backs_;
  bool is_direct_ = true;
};

/// One range of a call, as kernels see it.
template <typename Iterator> struct device_range {
  Iterator first;
  Iterator last;
  std::size_t count;
};

template <typename Iterator> device_range<Iterator> range_of(const Iterator& first, std::size_t count) {
  return {first, first + static_cast<std::ptrdiff_t>(count), count};
}

template <typename Iterator> auto read_range(device_ranges& ranges, const Iterator& first, const Iterator& last) {
  const std::size_t count = detail::length(first, last);
  return detail::range_of(ranges.read(first, count), count);
}

template <typename Iterator> auto update_range(device_ranges& ranges, const Iterator& first, const Iterator& last) {
  const std::size_t count = detail::length(first, last);
  return detail::range_of(ranges.update(first, count), count);
}

} // namespace falx::detail
