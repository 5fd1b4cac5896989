// Queues, events, host tasks, USM and the errors of a launch.

#include "support/device_test.hpp"
#include "support/throws.hpp"

#include <atomic>
#include <future>
#include <numeric>
#include <thread>

namespace {

using falx::test::make_shared_vector;
using falx::test::throws;
using sycl::errc;
using status = sycl::info::event_command_status;

/// Not commutative, so the result tells the order.
sycl::event append_digit(sycl::queue& q, int* number, int digit, const std::vector<sycl::event>& after = {}) {
  return q.single_task(after, [=] { *number = *number * 10 + digit; });
}

template <typename F> sycl::event on_host(sycl::queue& q, F function, const std::vector<sycl::event>& after = {}) {
  return q.submit([&](sycl::handler& h) { h.depends_on(after), h.host_task(function); });
}

/// A command that does not end until it is opened.
struct gate {
  explicit gate(sycl::queue& q) : event(on_host(q, [opened = promise.get_future().share()] { opened.wait(); })) {}
  void open() { promise.set_value(); }

  std::promise<void> promise;
  sycl::event event;
};

status status_of(const sycl::event& e) { return e.get_info<sycl::info::event::command_execution_status>(); }

sycl::queue in_order_like(const sycl::queue& q) {
  return sycl::queue(q.get_device(), sycl::property::queue::in_order{});
}

void launch_groups(sycl::queue& q, sycl::nd_range<2> space, std::size_t local_bytes = 4) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<char> local(local_bytes, h);
    h.parallel_for(space, [=](sycl::nd_item<2>) { local[0] = 1; });
  });
}

} // namespace

DEVICE_TEST(queue, in_order_runs_kernels_and_host_tasks_in_turn) {
  sycl::queue ordered = in_order_like(q);
  auto number = make_shared_vector<int>(q, 1);
  append_digit(ordered, number.data(), 1);
  on_host(ordered, [n = number.data()] { *n = *n * 10 + 2; });
  append_digit(ordered, number.data(), 3);
  append_digit(ordered, number.data(), 4);
  ordered.wait();
  EXPECT_EQ(number[0], 1234);
  EXPECT_TRUE(ordered.khr_empty());
}

DEVICE_TEST(queue, events_order_commands_across_queues) {
  sycl::queue other(q.get_device());
  auto number = make_shared_vector<int>(q, 1);
  gate first(q);
  const sycl::event a = append_digit(q, number.data(), 1, {first.event});
  const sycl::event b = append_digit(other, number.data(), 2, {a});
  const sycl::event c = append_digit(q, number.data(), 3, {a, b});
  EXPECT_EQ(status_of(c), status::submitted);
  EXPECT_EQ(c.get_wait_list(), (std::vector{a, b}));
  EXPECT_FALSE(q.khr_empty());
  first.open();
  c.wait();
  EXPECT_EQ(number[0], 123);
  EXPECT_EQ(status_of(a), status::complete);
}

DEVICE_TEST(queue, a_barrier_orders_an_out_of_order_queue) {
  auto number = make_shared_vector<int>(q, 1);
  gate first(q);
  append_digit(q, number.data(), 1, {first.event});
  q.ext_oneapi_submit_barrier();
  append_digit(q, number.data(), 2);
  first.open();
  q.wait();
  EXPECT_EQ(number[0], 12);
}

DEVICE_TEST(queue, blocked_host_tasks_stall_no_other_work) {
  std::vector<gate> gates;
  gates.reserve(20);
  for (int i = 0; i < 20; ++i) gates.emplace_back(q);
  auto number = make_shared_vector<int>(q, 1);
  on_host(q, [n = number.data()] { *n += 1; }, {append_digit(q, number.data(), 7)}).wait();
  EXPECT_EQ(number[0], 8);
  for (gate& each : gates) each.open();
  q.wait();
}

DEVICE_TEST(queue, many_threads_share_one) {
  sycl::queue ordered = in_order_like(q);
  int* count = sycl::malloc_device<int>(1, q);
  ordered.memset(count, 0, sizeof(int));
  std::vector<std::jthread> threads;
  for (int t = 0; t < 4; ++t)
    threads.emplace_back([&] {
      for (int i = 0; i < 100; ++i) {
        sycl::event added = ordered.single_task([=] { ++*count; });
        if (i % 10 == 0) on_host(ordered, [] {});
        if (i % 25 == 0) added.wait();
      }
    });
  threads.clear();
  int result = 0;
  ordered.copy(count, &result, 1).wait();
  EXPECT_EQ(result, 400);
  sycl::free(count, q);
}

DEVICE_TEST(queue, what_a_host_task_throws_reaches_the_handler_once) {
  std::size_t reported = 0;
  {
    sycl::queue watched(q.get_device(), [&](const sycl::exception_list& errors) { reported += errors.size(); });
    const sycl::event failed = on_host(watched, [] { throw std::runtime_error("first"); });
    failed.wait();
    EXPECT_EQ(reported, 0U);
    failed.wait_and_throw();
    watched.wait_and_throw();
    EXPECT_EQ(reported, 1U);
    on_host(watched, [] { throw 2; }).wait();
  }
  EXPECT_EQ(reported, 2U) << "a queue's destructor delivers what is left";
}

DEVICE_TEST(queue, a_wait_outlasts_what_a_host_task_captured) {
  const auto token = std::make_shared<int>();
  on_host(q, [token] {});
  q.wait();
  EXPECT_EQ(token.use_count(), 1);
}

DEVICE_TEST(event, times_are_in_order_and_need_a_profiling_queue) {
  namespace time = sycl::info::event_profiling;
  sycl::queue timed(q.get_device(), sycl::property::queue::enable_profiling{});
  auto number = make_shared_vector<int>(q, 1);
  for (const sycl::event& e : {append_digit(timed, number.data(), 1), on_host(timed, [] {})}) {
    EXPECT_GT(e.get_profiling_info<time::command_submit>(), 0U);
    EXPECT_LE(e.get_profiling_info<time::command_submit>(), e.get_profiling_info<time::command_start>());
    EXPECT_LE(e.get_profiling_info<time::command_start>(), e.get_profiling_info<time::command_end>());
  }
  EXPECT_TRUE(
      throws(errc::invalid, "enable_profiling", [&] { on_host(q, [] {}).get_profiling_info<time::command_end>(); }));
}

TEST(event, each_default_one_is_its_own_and_complete) {
  const sycl::event first;
  const std::vector<sycl::event> copy_and_other{first, {}};
  EXPECT_EQ(copy_and_other[0], first);
  EXPECT_NE(copy_and_other[1], first);
  EXPECT_EQ(copy_and_other[0].get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::complete);
}

DEVICE_TEST(launch, bad_sizes_are_refused_with_their_values) {
  const auto most = q.get_device().get_info<sycl::info::device::max_work_group_size>();
  const auto local = q.get_device().get_info<sycl::info::device::local_mem_size>();
  EXPECT_TRUE(throws(errc::nd_range, "{6, 10} is not a multiple of its local size {2, 4}",
                     [&] { launch_groups(q, {{6, 10}, {2, 4}}); }));
  EXPECT_TRUE(throws(errc::nd_range, "no work-items", [&] { launch_groups(q, {{4, 4}, {0, 4}}); }));
  EXPECT_TRUE(throws(errc::nd_range, std::to_string(2 * most), [&] { launch_groups(q, {{2, most}, {2, most}}); }));
  EXPECT_TRUE(throws(errc::nd_range, "64 bits", [&] { launch_groups(q, {{1ULL << 40, 1ULL << 40}, {1, 1}}); }));
  EXPECT_TRUE(throws(errc::memory_allocation, std::to_string(local + 1),
                     [&] { launch_groups(q, {{1, 1}, {1, 1}}, local + 1); }));
  launch_groups(q, {{0, 4}, {0, 0}});
}

DEVICE_TEST(launch, misused_command_groups_are_refused) {
  EXPECT_TRUE(throws(errc::kernel_argument, "nd_range", [&] {
    q.submit([](sycl::handler& h) { h.single_task([local = sycl::local_accessor<int>(1, h)] { (void)local; }); });
  }));
  EXPECT_TRUE(throws(errc::invalid, "one kernel",
                     [&] { q.submit([](sycl::handler& h) { h.host_task([] {}), h.host_task([] {}); }); }));
  int value = 0;
  EXPECT_TRUE(throws(errc::invalid, "null", [&] { q.memcpy(nullptr, &value, sizeof value); }));
  EXPECT_TRUE(throws(errc::invalid, "more than any memory", [&] { q.fill(&value, 1, SIZE_MAX / 2); }));
}

DEVICE_TEST(usm, fills_and_copies_in_one_and_two_dimensions) {
  struct odd {
    char bytes[3];
  };
  sycl::queue ordered = in_order_like(q);
  char* memory = sycl::malloc_device<char>(12, q);
  std::string text(12, '?');
  ordered.fill(memory, odd{{'a', 'b', 'c'}}, 4);
  ordered.memset(memory, '-', 2);
  ordered.memcpy(text.data(), memory, 12).wait();
  EXPECT_EQ(text, "--cabcabcabc");
  ordered.ext_oneapi_memset2d(memory + 1, 4, '.', 2, 3);
  ordered.ext_oneapi_memcpy2d(text.data(), 6, memory + 3, 4, 3, 2).wait();
  EXPECT_EQ(text, "ab.abcbc.abc");
  sycl::free(memory, q);
}

DEVICE_TEST(usm, pointers_know_their_kind_and_alignment) {
  using sycl::usm::alloc;
  const sycl::context context = q.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    char* memory = sycl::aligned_alloc<char>(4096, 100, q, kind);
    ASSERT_NE(memory, nullptr);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(memory + 99, context), kind);
    EXPECT_EQ(sycl::get_pointer_type(memory + 100, context), alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_type(memory, sycl::context(q.get_device())), alloc::unknown);
    if (kind != alloc::host) EXPECT_EQ(sycl::get_pointer_device(memory, context), q.get_device());
    sycl::free(memory, context);
  }
}

DEVICE_TEST(usm, impossible_allocations_are_null) {
  EXPECT_EQ(sycl::malloc_device<double>(SIZE_MAX / 8 + 2, q), nullptr) << "the size wraps round to 8";
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 50, q), nullptr);
  EXPECT_EQ(sycl::malloc_shared(SIZE_MAX, q), nullptr);
  EXPECT_EQ(sycl::aligned_alloc_device(24, 48, q), nullptr);
  EXPECT_EQ(sycl::malloc_host(0, q), nullptr);
  sycl::usm_allocator<int, sycl::usm::alloc::shared> allocator(q);
  EXPECT_TRUE(throws(errc::memory_allocation, "elements", [&] { allocator.allocate(SIZE_MAX / 2); }));
}

DEVICE_TEST(usm, a_wrong_free_says_what_is_wrong) {
  int* memory = sycl::malloc_device<int>(4, q);
  int foreign = 0;
  EXPECT_TRUE(throws(errc::invalid, "lies inside", [&] { sycl::free(memory + 1, q); }));
  sycl::free(memory, q);
  EXPECT_TRUE(throws(errc::invalid, "freed already", [&] { sycl::free(memory, q); }));
  EXPECT_TRUE(throws(errc::invalid, "not allocated by SYCL", [&] { sycl::free(&foreign, q); }));
  sycl::free(nullptr, q);
}

DEVICE_TEST(usm, memory_freed_while_in_use_is_not_reused_too_soon) {
  constexpr std::size_t count = 1 << 20;
  sycl::queue other(q.get_device());
  for (int round = 0; round < 4; ++round) {
    int* early = sycl::malloc_device<int>(count, q);
    for (int i = 0; i < 8; ++i) q.fill(early, -1, count);
    sycl::free(early, q);
    int* late = sycl::malloc_device<int>(count, q);
    other.fill(late, round, count).wait();
    q.wait();
    int last = -2;
    other.copy(late + count - 1, &last, 1).wait();
    EXPECT_EQ(last, round);
    sycl::free(late, q);
  }
}

namespace {

struct pair_of_values {
  char small;
  long long large;
};

constexpr sycl::specialization_id<int> scale(3);
constexpr sycl::specialization_id<pair_of_values> both(pair_of_values{1, 2});
sycl::ext::oneapi::experimental::device_global<int[4]> table;
class scaling;

void submit_scaling(sycl::handler& h, long long* out) {
  h.single_task<scaling>([=](sycl::kernel_handler constants) {
    const pair_of_values pair = constants.get_specialization_constant<both>();
    *out = constants.get_specialization_constant<scale>() * (pair.small + pair.large);
  });
}

} // namespace

DEVICE_TEST(specialization_constants, each_launch_has_its_own_values) {
  auto out = make_shared_vector<long long>(q, 3);
  gate first(q);
  q.submit([&](sycl::handler& h) {
    h.depends_on(first.event);
    submit_scaling(h, &out[0]);
    h.set_specialization_constant<scale>(5);
  });
  q.submit([&](sycl::handler& h) { submit_scaling(h, &out[1]); });
  q.submit([&](sycl::handler& h) {
    h.set_specialization_constant<both>({2, 1LL << 40});
    EXPECT_EQ(h.get_specialization_constant<scale>(), 3);
    submit_scaling(h, &out[2]);
  });
  first.open();
  q.wait();
  EXPECT_EQ(out[0], 15);
  EXPECT_EQ(out[1], 9);
  EXPECT_EQ(out[2], 3 * (2 + (1LL << 40)));
}

DEVICE_TEST(kernel_bundle, carries_kernels_and_constants_to_a_launch) {
  using sycl::bundle_state;
  const sycl::device device = q.get_device();
  ASSERT_TRUE(sycl::is_compatible<scaling>(device));
  EXPECT_NE(std::string(sycl::get_kernel_id<scaling>().get_name()).find("scaling"), std::string::npos);
  auto input = sycl::get_kernel_bundle<scaling, bundle_state::input>(q.get_context(), {device});
  EXPECT_TRUE(input.has_specialization_constant<scale>());
  input.set_specialization_constant<scale>(7);
  const auto built = sycl::link(sycl::compile(input));
  EXPECT_GE(built.get_kernel<scaling>().get_info<sycl::info::kernel_device_specific::work_group_size>(device), 1U);

  auto out = make_shared_vector<long long>(q, 1);
  q.submit([&](sycl::handler& h) { h.use_kernel_bundle(built), submit_scaling(h, out.data()); }).wait();
  EXPECT_EQ(out[0], 21);
  const auto none = sycl::get_kernel_bundle<bundle_state::executable>(q.get_context(), std::vector<sycl::kernel_id>{});
  EXPECT_TRUE(throws(errc::kernel_not_supported, "not in the command group's kernel bundle", [&] {
    q.submit([&](sycl::handler& h) { h.use_kernel_bundle(none), submit_scaling(h, out.data()); });
  }));
}

DEVICE_TEST(device_global, starts_as_zeros_and_keeps_what_kernels_write) {
  sycl::queue ordered = in_order_like(q);
  std::array<int, 4> values{10, 20};
  ordered.copy(values.data(), table, 2, 1);
  ordered.parallel_for(4, [](sycl::id<1> i) { table[i[0]] += static_cast<int>(i); });
  ordered.copy(table, values.data()).wait();
  EXPECT_EQ(values, (std::array{0, 11, 22, 3}));
  EXPECT_TRUE(throws(errc::invalid, "do not fit", [&] { ordered.copy(values.data(), table, 2, 3); }));
}
