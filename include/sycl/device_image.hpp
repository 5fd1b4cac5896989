#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/kernel.hpp>

namespace sycl {

/// Each device image holds exactly one kernel.
template <bundle_state State> class device_image {
public:
  explicit device_image(kernel_id id) noexcept : m_id(std::move(id)) {}

  bool has_kernel(const kernel_id& id) const noexcept { return id == m_id; }
  bool has_kernel(const kernel_id& id, const device& where) const noexcept {
    return has_kernel(id) && is_compatible({id}, where);
  }

  friend bool operator==(const device_image& a, const device_image& b) noexcept { return a.m_id == b.m_id; }
  friend bool operator!=(const device_image& a, const device_image& b) noexcept { return a.m_id != b.m_id; }

private:
  friend std::hash<device_image>;

  kernel_id m_id;
};

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::device_image<State>> {
  size_t operator()(const sycl::device_image<State>& image) const noexcept {
    return hash<sycl::kernel_id>{}(image.m_id);
  }
};

#include <sycl/detail/restore_macros.inc>
