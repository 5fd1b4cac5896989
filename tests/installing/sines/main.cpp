// Uses what a package could lack or leave unlinked: maths libraries, the second link, and libpthread and libdl.

#include <sycl/sycl.hpp>

#include <dlfcn.h>

#include <cmath>
#include <thread>

SYCL_EXTERNAL float sine(float x);

int main() {
  constexpr int count = 100;
  sycl::queue q;
  auto* sines = sycl::malloc_shared<float>(count, q);
  std::thread([&] { q.parallel_for(count, [=](int i) { sines[i] = sine(static_cast<float>(i)); }).wait(); }).join();
  int wrong = dlsym(RTLD_DEFAULT, "malloc") == nullptr;
  for (int i = 0; i < count; ++i) wrong += !(std::abs(sines[i] - std::sin(i)) < 1e-6);
  sycl::free(sines, q);
  return wrong;
}
