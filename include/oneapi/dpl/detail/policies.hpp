#pragma once

#include <falx/algorithms/pending.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/sycl.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// The release of oneDPL whose interface this follows.
#define ONEDPL_VERSION_MAJOR 2022
#define ONEDPL_VERSION_MINOR 0
#define ONEDPL_VERSION_PATCH 0

namespace falx::detail::adl_barrier {

/// The base of every device policy, whatever its kernel name.
class queue_policy {
public:
  /// The default policy selects no device until it is used, so that a global one does not start the runtime before
  /// main.
  constexpr queue_policy() noexcept = default;
  explicit queue_policy(sycl::queue q) : queue_(std::move(q)) {}
  explicit queue_policy(const sycl::device& device) : queue_(sycl::queue(device)) {}

  sycl::queue queue() const {
    if (queue_) return *queue_;
    static const sycl::queue default_queue{sycl::property::queue::in_order{}};
    return default_queue;
  }
  operator sycl::queue() const { return queue(); }

  /// If this is set, an algorithm that has no result stores its running work here instead of waiting, if its ranges
  /// allow that.
  std::optional<algorithms::pending<void>>* left_running = nullptr;

private:
  std::optional<sycl::queue> queue_;
};

struct host_policy {};

/// The policy parameter of algorithms that the standard library lacks. With a host policy they run on the CPU device.
struct any_policy : queue_policy {
  any_policy(const queue_policy& policy) : queue_policy(policy) {}
  any_policy(host_policy) : queue_policy(sycl::queue(sycl::cpu_selector_v)) {}
};

} // namespace falx::detail::adl_barrier

namespace oneapi::dpl::execution {

struct sequenced_policy : falx::detail::host_policy {};
struct unsequenced_policy : falx::detail::host_policy {};
struct parallel_policy : falx::detail::host_policy {};
struct parallel_unsequenced_policy : falx::detail::host_policy {};

inline constexpr sequenced_policy seq{};
inline constexpr unsequenced_policy unseq{};
inline constexpr parallel_policy par{};
inline constexpr parallel_unsequenced_policy par_unseq{};

struct DefaultKernelName;

/// Kernels need no names, so `KernelName` has no effect.
template <typename KernelName = DefaultKernelName> class device_policy : public falx::detail::queue_policy {
public:
  using kernel_name = KernelName;

  device_policy() = default;
  template <typename OtherName> device_policy(const device_policy<OtherName>& other) : queue_policy(other) {}
  explicit device_policy(sycl::queue q) : queue_policy(std::move(q)) {}
  explicit device_policy(const sycl::device& device) : queue_policy(device) {}
};

inline const device_policy<> dpcpp_default{};

template <typename KernelName = DefaultKernelName> device_policy<KernelName> make_device_policy(sycl::queue q) {
  return device_policy<KernelName>(std::move(q));
}
template <typename KernelName = DefaultKernelName>
device_policy<KernelName> make_device_policy(const sycl::device& device) {
  return device_policy<KernelName>(device);
}
template <typename KernelName, typename OldName = DefaultKernelName>
device_policy<KernelName> make_device_policy(const device_policy<OldName>& policy = dpcpp_default) {
  return policy;
}

template <typename T>
struct is_execution_policy
    : std::disjunction<std::is_base_of<falx::detail::queue_policy, T>, std::is_base_of<falx::detail::host_policy, T>> {
};
template <typename T> inline constexpr bool is_execution_policy_v = is_execution_policy<T>::value;

} // namespace oneapi::dpl::execution

namespace dpl = oneapi::dpl;

/// Use this after defining the device form of a standard algorithm. It makes `std::name(policy, ...)` call that form,
/// and forwards calls with a host policy, or with none, to the standard library.
#define FALX_STANDARD_ALGORITHM(name)                                                                                  \
  namespace oneapi::dpl {                                                                                              \
  template <typename... Arguments> decltype(auto) name(falx::detail::host_policy, Arguments&&... arguments) {          \
    return std::name(std::forward<Arguments>(arguments)...);                                                           \
  }                                                                                                                    \
  using std::name;                                                                                                     \
  }                                                                                                                    \
  namespace std {                                                                                                      \
  using oneapi::dpl::name;                                                                                             \
  }
