#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/buffer_view.hpp>
#include <sycl/detail/builtins.hpp>

#include <cstdint>

namespace sycl {

class handler;

namespace property {
struct no_init : falx::detail::property<falx::detail::property_id::no_init> {};
} // namespace property

inline constexpr property::no_init no_init{};

} // namespace sycl

namespace falx::detail {

struct access_request {
  const buffer_handle& buffer;
  array_part part;
  sycl::access_mode mode;
  sycl::target target;
  const sycl::property_list& properties;
  /// Null for a placeholder, and for `target::host_buffer`, which waits until the host may use the data.
  sycl::handler* handler;
};

/// An accessor's address, and its share of the runtime's record of the access. Kernels use only the address.
class accessor_handle {
public:
  static constexpr std::uintptr_t placeholder_bit = 1;

  accessor_handle() noexcept = default;
  FALX_EXPORT explicit accessor_handle(const access_request& request);

  accessor_handle(const accessor_handle& other) noexcept : m_data(other.m_data), m_record(other.m_record) {
    if (!__falx_is_device()) m_data = retain(m_record, m_data);
  }
  accessor_handle& operator=(const accessor_handle& other) noexcept {
    if (!__falx_is_device()) {
      retain(other.m_record, other.m_data);
      release(m_record);
    }
    m_data = other.m_data;
    m_record = other.m_record;
    return *this;
  }
  ~accessor_handle() {
    if (!__falx_is_device()) release(m_record);
  }

  /// The first element of the accessed range.
  void* data() const noexcept { return m_data; }
  /// 0 for an empty accessor.
  std::uintptr_t identity() const noexcept { return m_record; }
  bool is_placeholder() const noexcept { return (m_record & placeholder_bit) != 0; }
  FALX_EXPORT const sycl::property_list& properties() const noexcept;

private:
  /// Returns the copy's address, which differs from `data` only while a command group is capturing.
  FALX_EXPORT static void* retain(std::uintptr_t record, void* data) noexcept;
  FALX_EXPORT static void release(std::uintptr_t record) noexcept;

  void* m_data = nullptr;
  std::uintptr_t m_record = 0;
};

} // namespace falx::detail
