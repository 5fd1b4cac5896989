// A product and a sum in two statements. The variable named `contract` must not be mistaken for the pragma.

#include <sycl/sycl.hpp>

#ifdef WITH_PRAGMA
#pragma clang fp contract(on)
#endif

void square_and_add(sycl::queue& q, float* contract) {
  q.single_task([=] {
    const float square = contract[0] * contract[0];
    contract[2] = square + contract[1];
  });
}
