#pragma once

// Each case is a small program with a fault, and its near twin without. main.cpp runs both in processes of their own.

#include <sycl/sycl.hpp>

#include <string>
#include <vector>

struct test_case {
  const char* name;
  /// The kind of the faulty run's one report. It is null for a case that only has to stay silent.
  const char* kind;
  /// What that report must say.
  const char* phrase;
  void (*run)(sycl::queue& q, bool faulty);
};

inline std::vector<test_case> all_cases;

#define CASE(name, kind, phrase)                                                                                       \
  static void name(sycl::queue& q, bool faulty);                                                                       \
  static const bool name##_is_listed = (all_cases.push_back({#name, kind, phrase, name}), true);                       \
  static void name([[maybe_unused]] sycl::queue& q, [[maybe_unused]] bool faulty)
#define SILENT_CASE(name) CASE(name, nullptr, nullptr)

/// Kernels must still compute the right values under the checker.
void require(bool holds, int line = __builtin_LINE());

using item = sycl::nd_item<1>;
using order = sycl::memory_order;
using scope = sycl::memory_scope;
template <order Order = order::relaxed, scope Scope = scope::device> using atomic = sycl::atomic_ref<int, Order, Scope>;

template <typename T = int> T* zeros(sycl::queue& q, std::size_t count) {
  T* const memory = sycl::malloc_shared<T>(count, q);
  std::fill_n(memory, count, T{});
  return memory;
}

/// Runs a kernel that has a local array with an element for each work-item.
template <typename Kernel> void with_tile(sycl::queue& q, std::size_t groups, std::size_t size, Kernel kernel) {
  q.submit([&](sycl::handler& h) {
     const sycl::local_accessor<int> tile(size, h);
     h.parallel_for(sycl::nd_range<1>(groups * size, size), [=](item it) { kernel(it, tile, it.get_local_id(0)); });
   }).wait();
}

/// Keeps the optimiser from dropping a read of the host's.
inline volatile int sink;
