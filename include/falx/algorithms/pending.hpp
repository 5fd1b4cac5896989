#pragma once

#include <sycl/detail/hide_macros.inc>

#include <falx/algorithms/detail/device_work.hpp>

#include <utility>

namespace falx::algorithms {

/// Holds the algorithms, so that argument-dependent lookup on this namespace's classes does not find them. See
/// <sycl/detail/adl.hpp>.
namespace no_adl {}
using namespace no_adl;

/// An algorithm that has been started. It owns the algorithm's temporary memory, so its destructor waits: a call whose
/// result is dropped is a blocking call.
template <typename Result = void> class pending;

template <> class pending<void> {
public:
  explicit pending(detail::device_work&& work) noexcept : work_(std::move(work)) {}

  /// Returns an event that completes when the algorithm does.
  sycl::event event() const { return work_.last(); }
  operator sycl::event() const { return event(); }

  /// Waits, and passes the queue's asynchronous errors to its handler.
  void wait() { work_.wait(); }
  void get() { wait(); }

protected:
  detail::device_work work_;
};

template <typename Result> class pending : public pending<void> {
public:
  /// The result is the value that the work stores at `on_device`, or `otherwise` if that pointer is null.
  pending(detail::device_work&& work, const Result* on_device, const Result& otherwise)
      : pending<void>(std::move(work)), on_device_(on_device), result_(otherwise) {}

  Result get() {
    if (on_device_ != nullptr) work_.fetch(std::exchange(on_device_, nullptr), result_);
    wait();
    return result_;
  }

private:
  const Result* on_device_;
  Result result_;
};

} // namespace falx::algorithms

#include <sycl/detail/restore_macros.inc>
