#pragma once

// DEVICE_TEST(suite, sentence) { ... } runs its body once on every visible device, with a queue `q` of that device.
// An asynchronous error that the body leaves unhandled fails the test.

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <cstddef>
#include <vector>

namespace falx::test {

using device_body = void (*)(sycl::queue& q);

/// Returns true, so that a static variable's initialiser can call it.
bool add_device_test(const char* suite, const char* name, const char* file, int line, device_body body);

template <typename T> using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

/// Memory that both the test and its kernels can use.
template <typename T> shared_vector<T> make_shared_vector(sycl::queue& q, std::size_t count, const T& value = T{}) {
  return shared_vector<T>(count, value, typename shared_vector<T>::allocator_type(q));
}

} // namespace falx::test

#define DEVICE_TEST(suite, name)                                                                                       \
  static void suite##_##name(sycl::queue& q);                                                                          \
  static const bool suite##_##name##_added =                                                                           \
      falx::test::add_device_test(#suite, #name, __FILE__, __LINE__, suite##_##name);                                  \
  static void suite##_##name([[maybe_unused]] sycl::queue& q)

/// Skips the test, with the reason, on a device that lacks the aspect.
#define REQUIRE_ASPECT(name)                                                                                           \
  if (!q.get_device().has(sycl::aspect::name)) GTEST_SKIP() << "the device has no " #name
