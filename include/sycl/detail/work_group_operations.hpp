#pragma once

// The members that group and nd_item share: copies between global and local memory, and the old fences.

#include <sycl/access.hpp>
#include <sycl/detail/adl.hpp>
#include <sycl/detail/checks.hpp>
#include <sycl/detail/index_space.hpp>
#include <sycl/device_event.hpp>
#include <sycl/multi_ptr.hpp>

namespace falx::detail::adl_barrier {

template <int Dimensions> class work_group_operations {
  template <typename Dest, typename Source>
  using event_if_same = std::enable_if_t<std::is_same_v<Dest, std::remove_const_t<Source>>, sycl::device_event>;

public:
  template <typename DestT, typename SourceT, sycl::access::decorated DestIs, sycl::access::decorated SourceIs>
  event_if_same<DestT, SourceT> async_work_group_copy(sycl::local_ptr<DestT, DestIs> dest,
                                                      sycl::global_ptr<SourceT, SourceIs> source, std::size_t count,
                                                      std::size_t source_stride = 1) const noexcept {
    return copy(dest.get(), 1, source.get(), source_stride, count);
  }

  template <typename DestT, typename SourceT, sycl::access::decorated DestIs, sycl::access::decorated SourceIs>
  event_if_same<DestT, SourceT> async_work_group_copy(sycl::global_ptr<DestT, DestIs> dest,
                                                      sycl::local_ptr<SourceT, SourceIs> source, std::size_t count,
                                                      std::size_t dest_stride = 1) const noexcept {
    return copy(dest.get(), dest_stride, source.get(), 1, count);
  }

  template <typename... Events> void wait_for(Events...) const noexcept {
    static_assert((std::is_same_v<Events, sycl::device_event> && ...), "wait_for takes device events");
    __falx_barrier();
  }

  template <sycl::access_mode Mode = sycl::access_mode::read_write>
  void mem_fence(sycl::access::fence_space = sycl::access::fence_space::global_and_local) const noexcept {
    __falx_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group);
  }

private:
#ifdef __FALX_SANITIZE_SYCL__
  /// It compares only within sub-groups, because a barrier here would hide the program's lack of one.
  static void check_same(const char* parameter, std::uint64_t own) noexcept {
    if (const std::uint64_t leaders = __falx_shuffle_64(own, 0); own != leaders)
      __falx_checked_mismatch(parameter, own, leaders);
  }
#endif

  template <typename T>
  static sycl::device_event copy(T* dest, std::size_t dest_stride, const T* source, std::size_t source_stride,
                                 std::size_t count) noexcept {
    FALX_IF_CHECKED(check_same("dest", reinterpret_cast<std::uintptr_t>(dest));)
    FALX_IF_CHECKED(check_same("src", reinterpret_cast<std::uintptr_t>(source));)
    FALX_IF_CHECKED(check_same("numElements", count);)
    FALX_IF_CHECKED(check_same("stride", dest_stride * source_stride);)
    const auto items = detail::local_size<Dimensions>();
    for (std::size_t i = detail::linearize(detail::local_id<Dimensions>(), items); i < count; i += items.size())
      dest[i * dest_stride] = source[i * source_stride];
    return sycl::device_event{from_kernel{}};
  }
};

} // namespace falx::detail::adl_barrier
