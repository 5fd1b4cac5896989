#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace falx::detail {

template <typename Iterator> using iterator_value_t = typename std::iterator_traits<Iterator>::value_type;

template <typename Iterator> std::size_t length(const Iterator& first, const Iterator& last) {
  const auto count = last - first;
  if (count < 0) raise(sycl::errc::invalid, "algorithm: the end of a range lies before its beginning");
  return static_cast<std::size_t>(count);
}

/// Returns `first[index]`, converting the index to the iterator's signed difference type.
template <typename Iterator> decltype(auto) at(const Iterator& first, std::size_t index) {
  return first[static_cast<typename std::iterator_traits<Iterator>::difference_type>(index)];
}

/// Owns the commands and the temporary memory of one algorithm call. The commands run in order.
class device_work {
public:
  explicit device_work(const sycl::queue& q) : queue_(q) {}
  device_work(device_work&& other) noexcept
      : queue_(other.queue_), last_(other.last_), memory_(std::move(other.memory_)),
        is_running_(std::exchange(other.is_running_, false)) {}
  device_work& operator=(device_work&& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(last_, other.last_);
    std::swap(memory_, other.memory_);
    std::swap(is_running_, other.is_running_);
    return *this;
  }

  /// Waits for the commands. Errors are reported as by `wait`, unless the stack is already unwinding.
  ~device_work() noexcept(false) {
    try {
      wait();
    } catch (...) {
      release();
      if (std::uncaught_exceptions() == 0) throw;
    }
    release();
  }

  sycl::queue& queue() noexcept { return queue_; }
  const sycl::event& last() const noexcept { return last_; }

  /// Allocates uninitialised memory, which is freed with this object.
  template <typename T> T* allocate(std::size_t count, sycl::usm::alloc kind = sycl::usm::alloc::device) {
    memory_.push_back(nullptr);
    T* const block = sycl::malloc<T>(std::max<std::size_t>(count, 1), queue_, kind);
    if (block == nullptr)
      raise(sycl::errc::memory_allocation, ("algorithm: the device has no room for " + std::to_string(count) +
                                            " temporary elements of " + std::to_string(sizeof(T)) + " bytes")
                                               .c_str());
    memory_.back() = block;
    return block;
  }

  /// Allocates a value that a kernel writes once and `fetch` then reads. It is host memory if possible, which saves a
  /// copy.
  template <typename T> T* allocate_result() {
    const bool on_host = queue_.get_device().has(sycl::aspect::usm_host_allocations);
    return allocate<T>(1, on_host ? sycl::usm::alloc::host : sycl::usm::alloc::device);
  }

  /// Waits for the commands, and reads one value of the work's memory.
  template <typename T> void fetch(const T* source, T& destination) {
    const bool on_host = sycl::get_pointer_type(source, queue_.get_context()) == sycl::usm::alloc::host;
    if (!on_host) copy(source, std::addressof(destination), 1);
    wait();
    if (on_host) __builtin_memcpy(static_cast<void*>(std::addressof(destination)), source, sizeof(T));
  }

  template <typename Record> void submit(const Record& record) {
    last_ = queue_.submit([&](sycl::handler& cgh) {
      if (is_running_ && !queue_.is_in_order()) cgh.depends_on(last_);
      record(cgh);
    });
    is_running_ = true;
  }

  template <typename T> void zero(T* memory, std::size_t count) {
    submit([&](sycl::handler& cgh) { cgh.memset(memory, 0, count * sizeof(T)); });
  }

  template <typename T> void copy(const T* source, T* destination, std::size_t count) {
    if (count != 0) submit([&](sycl::handler& cgh) { cgh.memcpy(destination, source, count * sizeof(T)); });
  }

  /// Calls `function(index)` for each index below `count`.
  template <typename F> void for_each_index(std::size_t count, const F& function) {
    if (count == 0) return;
    submit(
        [&](sycl::handler& cgh) { cgh.parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { function(i[0]); }); });
  }

  /// Waits for the commands, and passes the queue's asynchronous errors to its handler.
  void wait() {
    if (std::exchange(is_running_, false)) last_.wait_and_throw();
  }

private:
  void release() {
    for (void* block : std::exchange(memory_, {})) sycl::free(block, queue_);
  }

  sycl::queue queue_;
  sycl::event last_;
  std::vector<void*> memory_;
  bool is_running_ = false;
};

} // namespace falx::detail
