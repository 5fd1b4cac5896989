#pragma once

#include <sycl/group.hpp>
#include <sycl/h_item.hpp>

#include <cstdio>

namespace sycl {

/// One work-item runs the whole of a hierarchical group, so it holds every item's value.
template <typename T, int Dimensions = 1> class private_memory {
  static constexpr std::size_t capacity = 1024;

public:
  private_memory(const group<Dimensions>& g) {
    if (g.get_local_linear_range() <= capacity) return;
    std::printf("falx: private_memory serves work-groups of at most %u work-items, and this one has %u\n",
                static_cast<unsigned>(capacity), static_cast<unsigned>(g.get_local_linear_range()));
    __builtin_trap();
  }

  T& operator()(const h_item<Dimensions>& work_item) { return values_[work_item.get_physical_local().get_linear_id()]; }

private:
  T values_[capacity];
};

} // namespace sycl
