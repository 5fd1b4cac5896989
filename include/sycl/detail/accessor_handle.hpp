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
  /// Null for a placeholder accessor. Also null for `target::host_buffer`, where the request blocks until the host may
  /// use the data.
  sycl::handler* handler;
};

/// Holds an accessor's data address and a counted reference to the runtime's record of the access. Kernels use only the
/// address.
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
  /// Identifies the access, for comparison and hashing. It is 0 for a default-constructed accessor.
  std::uintptr_t identity() const noexcept { return m_record; }
  bool is_placeholder() const noexcept { return (m_record & placeholder_bit) != 0; }
  FALX_EXPORT const sycl::property_list& properties() const noexcept;

private:
  /// Adds a reference to the record, and returns the data address for the new copy. That differs from `data` only
  /// inside a `command_group::capture` scope.
  FALX_EXPORT static void* retain(std::uintptr_t record, void* data) noexcept;
  FALX_EXPORT static void release(std::uintptr_t record) noexcept;

  void* m_data = nullptr;
  std::uintptr_t m_record = 0;
};

} // namespace falx::detail
