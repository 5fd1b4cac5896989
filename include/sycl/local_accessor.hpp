#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/adl.hpp>
#include <sycl/detail/buffer_view.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/element_access.hpp>

namespace falx::detail {

/// Every local accessor's memory has at least this alignment, so that kernels may use wide loads.
inline constexpr std::size_t local_alignment = 16;

/// Holds the offset of one local accessor's array in the local memory of a launch.
class local_handle {
public:
  local_handle() noexcept = default;
  FALX_EXPORT local_handle(sycl::handler& handler, const sizes& extent, std::size_t element_bytes,
                           std::size_t alignment);
  local_handle(const local_handle& other) noexcept : m_offset(other.m_offset), m_serial(other.m_serial) {
    if (!__falx_is_device() && m_serial != 0) note_copy();
  }
  local_handle& operator=(const local_handle&) noexcept = default;

  void* first() const noexcept {
    if (!__falx_is_device()) return nullptr;
    return __builtin_assume_aligned(static_cast<char*>(__falx_local_memory()) + __falx_launch_constant_32(m_offset),
                                    local_alignment);
  }
  /// Identifies the array, for comparison and hashing. It is 0 for a default-constructed accessor.
  std::uintptr_t identity() const noexcept { return m_serial; }

private:
  /// Inside a `command_group::capture` scope, records that the group's kernel uses local memory.
  FALX_EXPORT static void note_copy() noexcept;

  std::uint32_t m_offset = 0;
  std::uint32_t m_serial = 0;
};

} // namespace falx::detail

namespace falx::detail::adl_barrier {

template <int Rank> class local_window {
public:
  static constexpr bool dense = true;

  local_window() = default;
  local_window(sycl::handler* handler, const sycl::range<Rank>& shape, std::size_t element_bytes, std::size_t alignment)
      : m_handle(*handler, detail::padded(shape, 1), element_bytes, alignment), m_shape(shape) {}

  void* first() const noexcept { return m_handle.first(); }
  std::uintptr_t identity() const noexcept { return m_handle.identity(); }
  static sycl::property_list properties() noexcept { return {}; }
  const sycl::range<Rank>& shape() const noexcept { return m_shape; }
  sycl::range<Rank> extent() const noexcept {
    sycl::range<Rank> result = m_shape;
    if constexpr (Rank > 1) result[1] = __falx_launch_constant_32(static_cast<std::uint32_t>(m_shape[1]));
    if constexpr (Rank > 2) result[2] = __falx_launch_constant_32(static_cast<std::uint32_t>(m_shape[2]));
    return result;
  }

private:
  local_handle m_handle;
  sycl::range<Rank> m_shape;
};

template <typename Self, typename T, int Dimensions, sycl::access_mode Mode>
class local_access : public element_access<Self, local_window<at_least_one(Dimensions)>, T, Dimensions,
                                           element_for<T, Mode, sycl::addrspace::local_space>> {
  static constexpr int rank = at_least_one(Dimensions);
  using base = typename local_access::element_access;

public:
  template <sycl::access::decorated IsDecorated>
  using accessor_ptr = sycl::multi_ptr<T, sycl::addrspace::local_space, IsDecorated>;

  using base::operator=;

  local_access() = default;
  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_access(sycl::handler& handler, const sycl::property_list& /*props*/ = {}) : local_access(1, handler) {}
  local_access(sycl::range<rank> count, sycl::handler& handler, const sycl::property_list& /*props*/ = {})
      : base(std::in_place, &handler, count, sizeof(T), alignof(T)) {}

  sycl::local_ptr<T> get_pointer() const noexcept { return sycl::local_ptr<T>(this->address()); }
  template <sycl::access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->address());
  }

protected:
  explicit local_access(const local_window<rank>& window) : base(std::in_place, window) {}
};

} // namespace falx::detail::adl_barrier

namespace sycl {

template <typename DataT, int Dimensions = 1>
class local_accessor
    : public falx::detail::local_access<local_accessor<DataT, Dimensions>, DataT, Dimensions, access_mode::read_write> {
  using base = typename local_accessor::local_access;

public:
  using base::base;
  using base::operator=;

  local_accessor() = default;
  template <typename T, std::enable_if_t<std::is_same_v<const T, DataT>, int> = 0>
  local_accessor(const local_accessor<T, Dimensions>& other) : base(other.falx_storage()) {}
};

} // namespace sycl

template <typename T, int D> struct std::hash<sycl::local_accessor<T, D>> : falx::detail::accessor_hash {};

#include <sycl/detail/restore_macros.inc>
