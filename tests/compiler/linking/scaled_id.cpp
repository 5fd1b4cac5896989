#include "compiler/linking/library.hpp"

namespace {
int helper(int x) { return successor(x); }
} // namespace

int scaled_id(sycl::nd_item<1> item) {
  sycl::group_barrier(item.get_group());
  return helper(scale(static_cast<int>(item.get_global_id(0))));
}
