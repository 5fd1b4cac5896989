#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/usm.hpp>

namespace sycl {

template <typename T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "containers touch their memory on the host, so usm_allocator takes usm::alloc::host or shared");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <typename U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context& owner, const device& where, const property_list& props = {})
      : m_context(owner), m_device(where), m_properties(props) {
    falx::detail::check_usm(Kind, m_context, &m_device);
  }
  usm_allocator(const queue& q, const property_list& props = {})
      : usm_allocator(q.get_context(), q.get_device(), props) {}
  template <typename U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : m_context(other.m_context), m_device(other.m_device), m_properties(other.m_properties) {}
  // There are no move operations, because a container that was moved from must still be able to allocate.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(std::size_t count) {
    T* memory = falx::detail::allocate_usm<T>(Kind, Alignment, count, m_context, &m_device);
    if (memory == nullptr && count != 0) {
      std::string text = "usm_allocator could not allocate ";
      text.append(std::to_string(count)).append(" elements of ").append(std::to_string(sizeof(T))).append(" bytes");
      falx::detail::raise(errc::memory_allocation, text.c_str());
    }
    return memory;
  }
  void deallocate(T* memory, std::size_t /*count*/) { sycl::free(memory, m_context); }

  template <typename Property> bool has_property() const noexcept { return m_properties.has_property<Property>(); }
  template <typename Property> Property get_property() const { return m_properties.get_property<Property>(); }

  template <typename U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const noexcept {
    return Kind == OtherKind && Alignment == OtherAlignment && m_context == other.m_context &&
           m_device == other.m_device;
  }
  template <typename U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment>& other) const noexcept {
    return !(*this == other);
  }

private:
  template <typename, usm::alloc, std::size_t> friend class usm_allocator;

  context m_context;
  device m_device;
  property_list m_properties;
};

} // namespace sycl

#include <sycl/detail/restore_macros.inc>
