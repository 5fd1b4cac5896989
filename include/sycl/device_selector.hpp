#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/device.hpp>

#include <memory>
#include <typeinfo>

namespace falx::selection {
struct request;
}

namespace sycl {

// The built-in selectors are functions, so that they all have one type. Each gives its highest score to the device that
// it would choose.
FALX_EXPORT int default_selector_v(const device& candidate);
FALX_EXPORT int cpu_selector_v(const device& candidate);
FALX_EXPORT int gpu_selector_v(const device& candidate);
FALX_EXPORT int accelerator_selector_v(const device& candidate);

/// The base of SYCL 1.2.1's selectors.
class FALX_EXPORT device_selector {
public:
  device_selector() = default;
  device_selector(const device_selector&) = default;
  device_selector& operator=(const device_selector&) = default;
  virtual ~device_selector();

  virtual int operator()(const device& candidate) const = 0;
  /// Throws `errc::runtime` if every score is negative.
  virtual device select_device() const;
};

} // namespace sycl

namespace falx::detail {

FALX_EXPORT int host_selector_v(const sycl::device& candidate);

/// Whether the selector's dynamic type is exactly `Selector`. A derived class may override the scoring. Without RTTI
/// the answer is always false.
template <typename Selector> bool is_exactly([[maybe_unused]] const sycl::device_selector& selector) {
#ifdef __cpp_rtti
  return typeid(selector) == typeid(Selector);
#else
  return false;
#endif
}

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <typename Self, score_function Score> class function_selector : public sycl::device_selector {
public:
  int operator()(const sycl::device& candidate) const override { return Score(candidate); }
  sycl::device select_device() const override {
    return detail::is_exactly<Self>(*this) ? select_by_function(Score) : device_selector::select_device();
  }
};

/// A selector that accepts the devices that meet a request, and ranks them as the default selector does.
class FALX_EXPORT request_selector : public sycl::device_selector {
public:
  request_selector(const std::vector<sycl::aspect>& required, const std::vector<sycl::aspect>& denied);

  int operator()(const sycl::device& candidate) const override;
  sycl::device select_device() const override;

  /// Returns null if this selector stands for the default selector.
  const selection::request* request() const { return m_request.get(); }

protected:
  explicit request_selector(std::shared_ptr<const selection::request> wanted) : m_request(std::move(wanted)) {}

private:
  std::shared_ptr<const selection::request> m_request;
};

} // namespace falx::detail::adl_barrier

namespace sycl {

class default_selector : public falx::detail::function_selector<default_selector, default_selector_v> {};
class cpu_selector : public falx::detail::function_selector<cpu_selector, cpu_selector_v> {};
class gpu_selector : public falx::detail::function_selector<gpu_selector, gpu_selector_v> {};
class accelerator_selector : public falx::detail::function_selector<accelerator_selector, accelerator_selector_v> {};
class host_selector : public falx::detail::function_selector<host_selector, falx::detail::host_selector_v> {};

inline falx::detail::request_selector aspect_selector(const std::vector<aspect>& required,
                                                      const std::vector<aspect>& denied = {}) {
  return {required, denied};
}

template <typename... Aspects, typename = std::enable_if_t<(std::is_same_v<Aspects, aspect> && ...)>>
falx::detail::request_selector aspect_selector(aspect first, Aspects... others) {
  return {{first, others...}, {}};
}

template <aspect... Aspects> falx::detail::request_selector aspect_selector() { return {{Aspects...}, {}}; }

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
