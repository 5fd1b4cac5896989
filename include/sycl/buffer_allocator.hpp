#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/buffer_view.hpp>

#include <memory>

namespace sycl {

/// With this allocator, the runtime allocates a buffer's host memory itself, aligned for the CPU's vector code.
template <typename T> using buffer_allocator = std::allocator<T>;

} // namespace sycl

namespace falx::detail {

template <typename Allocator> class bound_allocator final : public host_allocator {
  using element = typename Allocator::value_type;

public:
  bound_allocator(const Allocator& allocator, std::size_t bytes)
      : m_allocator(allocator), m_count((bytes + sizeof(element) - 1) / sizeof(element)) {}

  void* allocate() override { return const_cast<std::remove_const_t<element>*>(m_allocator.allocate(m_count)); }
  void deallocate(void* memory) override { m_allocator.deallocate(static_cast<element*>(memory), m_count); }

private:
  Allocator m_allocator;
  std::size_t m_count;
};

/// `Base` is a parameter only so that programs without buffers do not instantiate the unique_ptr.
template <typename Allocator, typename Base = host_allocator>
std::unique_ptr<Base> bind_allocator([[maybe_unused]] const Allocator& allocator, [[maybe_unused]] std::size_t bytes) {
  if constexpr (std::is_same_v<Allocator, sycl::buffer_allocator<typename Allocator::value_type>>)
    return nullptr;
  else
    return std::make_unique<bound_allocator<Allocator>>(allocator, bytes);
}

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
