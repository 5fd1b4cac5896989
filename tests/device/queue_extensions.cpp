// Profiling tags, and asynchronous allocation.

#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <gmock/gmock.h>

#include <future>

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
namespace pool_property = syclex::property::memory_pool;
using falx::test::throws;
using sycl::errc;
using sycl::usm::alloc;
using testing::Each;
constexpr std::size_t count = 1024;
constexpr std::size_t bytes = count * sizeof(int);

static_assert(SYCL_EXT_ONEAPI_PROFILING_TAG == 1 && SYCL_EXT_ONEAPI_ASYNC_MEMORY_ALLOC == 1);

sycl::queue in_order_like(const sycl::queue& q, const sycl::async_handler& handler = {}) {
  return sycl::queue(q.get_context(), q.get_device(), handler, sycl::property::queue::in_order{});
}

/// Holds up what follows its event until it is opened, so that a call that waited for the queue would never return.
struct gate {
  explicit gate(sycl::queue& q)
      : event(q.submit(
            [&](sycl::handler& h) { h.host_task([signal = opened.get_future().share()] { signal.wait(); }); })) {}

  std::promise<void> opened;
  sycl::event event;
};

std::vector<int> contents(sycl::queue& q, const void* memory) {
  std::vector<int> values(count);
  q.memcpy(values.data(), memory, bytes).wait();
  return values;
}

DEVICE_TEST(profiling_tag, is_a_barrier_with_one_time_on_a_queue_that_does_not_profile) {
  using namespace sycl::info::event_profiling;
  ASSERT_TRUE(q.get_device().has(sycl::aspect::ext_oneapi_queue_profiling_tag));
  for (sycl::queue each : {q, in_order_like(q)}) {
    const sycl::event first = syclex::submit_profiling_tag(each);
    gate held(each);
    const sycl::event second = syclex::submit_profiling_tag(each);
    EXPECT_EQ(second.get_info<sycl::info::event::command_execution_status>(),
              sycl::info::event_command_status::submitted);
    const std::uint64_t start = first.get_profiling_info<command_end>();
    held.opened.set_value();
    const std::uint64_t end = second.get_profiling_info<command_submit>();
    EXPECT_GT(end, start);
    EXPECT_EQ(second.get_profiling_info<command_start>(), end);
    EXPECT_EQ(second.get_profiling_info<command_end>(), end);
    EXPECT_TRUE(throws(errc::invalid, "enable_profiling", [&] { held.event.get_profiling_info<command_end>(); }));
  }
}

DEVICE_TEST(async_malloc, reuses_memory_in_the_queues_order_without_waiting) {
  ASSERT_TRUE(q.get_device().has(sycl::aspect::ext_oneapi_async_memory_alloc));
  sycl::queue ordered = in_order_like(q);
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    const syclex::memory_pool pool(ordered, kind);
    auto results = falx::test::make_shared_vector<int>(q, 3);
    gate held(ordered);
    std::vector<int*> addresses;
    for (int round = 0; round < 3; ++round) {
      auto* memory = addresses.emplace_back(static_cast<int*>(syclex::async_malloc_from_pool(ordered, bytes, pool)));
      ordered.fill(memory, round + 5, count);
      ordered.single_task([=, result = &results[round]] { *result = memory[count - 1]; });
      syclex::async_free(ordered, memory);
    }
    EXPECT_THAT(addresses, Each(addresses[0]));
    EXPECT_EQ(sycl::get_pointer_type(addresses[0], q.get_context()), kind);
    EXPECT_EQ(pool.get_used_size_current(), bytes);

    // Another queue does not follow those frees.
    void* other = syclex::async_malloc_from_pool(q, bytes, pool);
    EXPECT_NE(other, addresses[0]);
    syclex::async_free(q, other);
    held.opened.set_value();
    ordered.wait();
    q.wait();
    EXPECT_THAT(results, testing::ElementsAre(5, 6, 7));
    EXPECT_EQ(pool.get_used_size_current(), 0U);
  }
}

DEVICE_TEST(async_malloc, reuses_memory_out_of_order_only_after_its_free) {
  const syclex::memory_pool pool(q, alloc::device);
  const auto allocate = [&](const sycl::event& after) {
    void* memory = nullptr;
    q.submit([&](sycl::handler& h) { h.depends_on(after), memory = syclex::async_malloc_from_pool(h, bytes, pool); });
    return memory;
  };
  gate held(q);
  void* first = allocate({});
  const sycl::event freed = q.submit([&](sycl::handler& h) { h.depends_on(held.event), syclex::async_free(h, first); });
  void* unrelated = allocate({});
  EXPECT_NE(unrelated, first);
  EXPECT_EQ(allocate(freed), first);
  held.opened.set_value();
  q.wait();
  for (void* each : {first, unrelated}) syclex::async_free(q, each);
}

DEVICE_TEST(memory_pool, keeps_to_its_properties) {
  std::vector<std::error_code> errors;
  sycl::queue ordered = in_order_like(q, [&](const sycl::exception_list& list) {
    try {
      std::rethrow_exception(*list.begin());
    } catch (const sycl::exception& error) {
      errors.push_back(error.code());
    }
  });
  // This leaves a block that is not zero in the device's own pool.
  int* dirty = sycl::malloc_device<int>(count, q);
  q.fill(dirty, -1, count).wait();
  sycl::free(dirty, q);

  syclex::memory_pool pool(ordered, alloc::device,
                           syclex::properties{pool_property::zero_init{}, pool_property::maximum_size(3 * bytes),
                                              pool_property::initial_threshold(bytes)});
  void* small = syclex::async_malloc_from_pool(ordered, bytes, pool);
  EXPECT_THAT(contents(ordered, small), Each(0));
  EXPECT_EQ(syclex::async_malloc_from_pool(ordered, 3 * bytes, pool), nullptr);
  ordered.wait_and_throw();
  EXPECT_THAT(errors, testing::ElementsAre(sycl::make_error_code(errc::memory_allocation)));

  syclex::async_free(ordered, small);
  ordered.wait();
  EXPECT_EQ(pool.get_reserved_size_current(), bytes);
  void* large = syclex::async_malloc_from_pool(ordered, 3 * bytes, pool);
  EXPECT_NE(large, nullptr);
  EXPECT_EQ(pool.get_reserved_size_current(), 3 * bytes);
  pool.increase_threshold_to(1);
  EXPECT_EQ(pool.get_threshold(), bytes);
  syclex::async_free(ordered, large);
  // A host thread gives back what is over the threshold.
  while (pool.get_reserved_size_current() > bytes) std::this_thread::yield();
}

DEVICE_TEST(memory_pool, divides_and_merges_the_users_memory) {
  sycl::queue ordered = in_order_like(q, [](const sycl::exception_list& /*list*/) {});
  char* region = sycl::malloc_device<char>(2 * bytes, q);
  q.memset(region, 1, 2 * bytes).wait();
  {
    const syclex::memory_pool pool(q.get_context(), region, 2 * bytes, syclex::properties{pool_property::zero_init{}});
    EXPECT_EQ(pool.get_alloc_kind(), alloc::device);
    EXPECT_EQ(pool.get_device(), q.get_device());
    const auto allocate = [&](std::size_t size) { return syclex::async_malloc_from_pool(ordered, size, pool); };
    EXPECT_EQ(allocate(bytes - 1), region);
    EXPECT_EQ(allocate(bytes), region + bytes);
    EXPECT_EQ(allocate(1), nullptr);
    EXPECT_THAT(contents(ordered, region + bytes), Each(0));
    syclex::async_free(ordered, region + bytes);
    syclex::async_free(ordered, region);
    EXPECT_EQ(allocate(2 * bytes), region);
    syclex::async_free(ordered, region);
    ordered.wait_and_throw();
  }
  sycl::free(region, q);
}

DEVICE_TEST(memory_pool, has_defaults_and_refuses_misuse) {
  const sycl::context context(q.get_device());
  const sycl::queue own(context, q.get_device());
  const auto pool = context.ext_oneapi_get_default_memory_pool(q.get_device(), alloc::device);
  EXPECT_EQ(pool, context.ext_oneapi_get_default_memory_pool(q.get_device(), alloc::device));
  EXPECT_NE(pool, context.ext_oneapi_get_default_memory_pool(alloc::host));
  void* memory = syclex::async_malloc(own, alloc::device, bytes);
  EXPECT_EQ(pool.get_used_size_current(), bytes);
  EXPECT_TRUE(throws(errc::invalid, "async_free", [&] { sycl::free(memory, own); }));
  syclex::async_free(own, memory);
  EXPECT_TRUE(throws(errc::invalid, "freed already", [&] { syclex::async_free(own, memory); }));
  syclex::async_free(own, syclex::async_malloc(own, alloc::host, 0));

  EXPECT_TRUE(throws(errc::invalid, "unknown", [&] { syclex::async_malloc(own, alloc::unknown, 1); }));
  EXPECT_TRUE(throws(errc::invalid, "another context", [&] { syclex::async_malloc_from_pool(q, 1, pool); }));
  EXPECT_TRUE(throws(errc::invalid, "needs a device", [&] { syclex::memory_pool(context, alloc::shared); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "maximum size", [&] {
    syclex::memory_pool(own, alloc::device, syclex::properties{pool_property::maximum_size(SIZE_MAX)});
  }));
}

} // namespace
