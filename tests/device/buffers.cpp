// Buffers and accessors, and random graphs of commands over every device at once.

#include "support/device_test.hpp"
#include "support/random_graph.hpp"
#include "support/throws.hpp"

#include <future>
#include <iterator>
#include <numeric>
#include <sstream>
#include <thread>

namespace {

using falx::test::throws;
using sycl::errc;
using numbers = std::vector<unsigned>;
using buffer = sycl::buffer<unsigned>;

numbers counting(std::size_t count) {
  numbers values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <int D> numbers contents(sycl::buffer<unsigned, D>& source) {
  const sycl::host_accessor view(source, sycl::read_only);
  return {view.begin(), view.end()};
}

struct adder {
  void operator()(sycl::id<1> i) const { data[i] += amount; }

  sycl::accessor<unsigned> data;
  unsigned amount;
};

sycl::event add(sycl::queue& q, buffer& target, unsigned amount) {
  return q.submit([&](sycl::handler& h) { h.parallel_for(target.size(), adder{{target, h}, amount}); });
}

template <typename T> struct counting_allocator {
  using value_type = T;
  T* allocate(std::size_t count) { return ++*live, std::allocator<T>().allocate(count); }
  void deallocate(T* memory, std::size_t count) { --*live, std::allocator<T>().deallocate(memory, count); }

  int* live;
};

} // namespace

DEVICE_TEST(buffer, writes_back_only_where_it_should) {
  const auto run = [&](
                       buffer made, const std::function<void(buffer&)>& adjust = [](buffer&) {}) {
    adjust(made);
    add(q, made, 10);
  };
  numbers data = counting(2);
  numbers elsewhere(2);
  run(buffer(data));
  EXPECT_EQ(data, (numbers{10, 11}));
  run(buffer(std::as_const(data).data(), 2));
  run(buffer(data.begin(), data.end()));
  run(buffer(data), [](buffer& made) { made.set_write_back(false); });
  run(buffer(data), [](buffer& made) { made.set_final_data(); });
  run(buffer(data), [&](buffer& made) { made.set_final_data(elsewhere.begin()); });
  EXPECT_EQ(data, (numbers{10, 11}));
  EXPECT_EQ(elsewhere, (numbers{20, 21}));

  const auto shared = std::make_shared<unsigned>(5);
  run(buffer(shared, 1));
  EXPECT_EQ(*shared, 15U);
  EXPECT_EQ(shared.use_count(), 1);
}

DEVICE_TEST(buffer, takes_single_pass_iterators_and_allocators) {
  std::istringstream text("3 1 4");
  buffer read{std::istream_iterator<unsigned>(text), std::istream_iterator<unsigned>()};
  EXPECT_EQ(contents(read), (numbers{3, 1, 4}));

  int live = 0;
  {
    sycl::buffer<unsigned, 1, counting_allocator<unsigned>> own(4, counting_allocator<unsigned>{&live});
    q.fill(sycl::accessor(own), 9U);
    EXPECT_EQ(own.get_host_access()[3], 9U);
    EXPECT_EQ(live, 1);
  }
  EXPECT_EQ(live, 0);
}

DEVICE_TEST(accessor, a_ranged_one_indexes_and_iterates_from_its_offset) {
  numbers data = counting(2 * 3 * 4);
  sycl::buffer cube(data.data(), sycl::range(2, 3, 4));
  buffer seen(4);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor part(cube, h, sycl::range(1, 2, 2), sycl::id(1, 1, 2), sycl::read_only);
    const sycl::accessor out(seen, h, sycl::write_only, sycl::no_init);
    h.single_task([=] {
      out[0] = part[0][1][0];
      out[1] = part[{0, 0, 1}];
      out[2] = *part.rbegin();
      out[3] = part.get_multi_ptr<sycl::access::decorated::no>()[18];
    });
  });
  EXPECT_EQ(contents(seen), (numbers{22, 19, 23, 18}));
  const sycl::host_accessor column(cube, sycl::range(2, 1, 1), sycl::id(0, 2, 3));
  EXPECT_EQ(numbers(column.begin(), column.end()), (numbers{11, 23}));
}

DEVICE_TEST(accessor, no_init_keeps_what_lies_outside_its_range) {
  const numbers data = counting(4);
  buffer target(data.data(), 4);
  q.submit([&](sycl::handler& h) { h.fill(sycl::accessor(target, h, 2, 1, sycl::write_only, sycl::no_init), 7U); });
  EXPECT_EQ(contents(target), (numbers{0, 7, 7, 3}));
}

DEVICE_TEST(accessor, a_placeholder_may_be_copied_before_it_is_required) {
  numbers data = counting(2);
  buffer target(data);
  const adder function{{target}, 5};
  EXPECT_TRUE(function.data.is_placeholder());
  q.submit([&](sycl::handler& h) { h.require(function.data), h.parallel_for(2, function); });
  EXPECT_EQ(contents(target), (numbers{5, 6}));
  EXPECT_TRUE(throws(errc::kernel_argument, "handler::require", [&] { q.parallel_for(2, function); }));
}

DEVICE_TEST(accessor, the_old_spellings_work) {
  using mode = sycl::access::mode;
  numbers data = counting(4);
  buffer in(data);
  buffer total(1);
  total.get_access<mode::discard_write>()[0] = 0;
  q.submit([&](sycl::handler& h) {
    const auto source = in.get_access<mode::read, sycl::target::constant_buffer>(h);
    const sycl::accessor<unsigned, 1, mode::read_write, sycl::target::local> staged(4, h);
    const auto sum = total.get_access<mode::atomic>(h);
    h.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      staged[i] = source.get_pointer()[i];
      item.barrier(sycl::access::fence_space::local_space);
      sum[0].fetch_add(staged[3 - i] * i);
    });
  });
  const sycl::host_accessor<unsigned, 0> scalar(total);
  EXPECT_EQ(scalar + 0, 4U);
}

DEVICE_TEST(accessor, bad_ones_are_refused) {
  sycl::buffer<unsigned, 2> plane(sycl::range(4, 4));
  EXPECT_TRUE(throws(errc::invalid, "range {2, 2} at offset {3, 0}",
                     [&] { (void)sycl::accessor(plane, sycl::range(2, 2), sycl::id(3, 0)); }));
  EXPECT_TRUE(throws(errc::invalid, "no_init", [&] { (void)sycl::accessor(plane, sycl::read_only, sycl::no_init); }));
  EXPECT_TRUE(throws(errc::invalid, "not contiguous", [&] { (void)decltype(plane)(plane, {0, 0}, {2, 2}); }));
  EXPECT_TRUE(throws(errc::invalid, "64 bytes", [&] { plane.reinterpret<unsigned, 1>(15); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "larger than any memory", [] { (void)buffer(SIZE_MAX / 2); }));
  buffer huge(std::size_t{1} << 48);
  EXPECT_TRUE(throws(errc::memory_allocation, "1125899906842624 bytes", [&] { add(q, huge, 1); }));
}

DEVICE_TEST(buffer, bound_to_one_context_still_serves_another) {
  unsigned value = 1;
  {
    buffer bound(&value, 1, sycl::property::buffer::context_bound(sycl::context(q.get_device())));
    add(q, bound, 1);
  }
  EXPECT_EQ(value, 2U);
}

DEVICE_TEST(host_accessor, holds_up_its_own_sub_buffer_and_no_other) {
  numbers data = counting(128);
  {
    buffer whole(data);
    buffer low(whole, 0, 64);
    buffer high(whole, 64, 64);
    {
      const sycl::host_accessor held(low);
      add(q, low, 1);
      add(q, high, 1000).wait();
      EXPECT_EQ(contents(high)[0], 1064U);
      // A buffer that goes while its command is held up must not wait for it.
      buffer spare(64);
      q.copy(sycl::accessor(low, sycl::read_only), sycl::accessor(spare));
      held[0] = 50;
    }
    add(q, whole, 1);
  }
  EXPECT_EQ(data[0], 52U);
  EXPECT_EQ(data[127], 1128U);
}

DEVICE_TEST(host_accessor, may_outlive_its_buffer) {
  const auto make = [&] {
    buffer made(1);
    q.fill(sycl::accessor(made), 6U);
    return sycl::host_accessor(made);
  };
  EXPECT_EQ(make()[0], 6U);
}

DEVICE_TEST(host_task, sees_device_accessors_on_the_host_and_may_own_its_buffer) {
  numbers data = counting(2);
  {
    buffer target(data);
    add(q, target, 1);
    q.submit([&](sycl::handler& h) { h.host_task([view = sycl::accessor(target, h), target] { view[1] *= 10; }); });
    add(q, target, 1);
  }
  q.wait();
  EXPECT_EQ(data, (numbers{2, 21}));
}

DEVICE_TEST(copy, goes_between_shapes_in_row_major_order) {
  numbers data = counting(16);
  sycl::buffer from(data.data(), sycl::range(4, 4));
  sycl::buffer<unsigned, 2> to(sycl::range(3, 3));
  q.fill(sycl::accessor(to), 0U);
  q.copy(sycl::accessor(from, sycl::range(2, 3), sycl::id(1, 1)),
         sycl::accessor(to, sycl::range(3, 2), sycl::id(0, 1)));
  EXPECT_EQ(contents(to), (numbers{0, 5, 6, 0, 7, 9, 0, 10, 11}));
  const std::shared_ptr<unsigned[]> out(new unsigned[3]);
  q.copy(sycl::accessor(to, sycl::range(3, 1), sycl::id(0, 2)), out).wait();
  EXPECT_EQ(numbers(out.get(), out.get() + 3), (numbers{6, 9, 11}));
  EXPECT_TRUE(throws(errc::invalid, "64 bytes", [&] { q.copy(sycl::accessor(from), sycl::accessor(to)); }));
}

DEVICE_TEST(buffer, with_a_mutex_shares_its_memory_whenever_that_is_unlocked) {
  std::mutex mutex;
  numbers data{1};
  buffer shared(data, sycl::property::buffer::use_mutex(mutex));
  add(q, shared, 1).wait();
  std::unique_lock lock(mutex);
  EXPECT_EQ(data[0], 2U);
  const sycl::event added = add(q, shared, 1);
  data[0] = 40;
  lock.unlock();
  added.wait();
  lock.lock();
  EXPECT_EQ(data[0], 41U);
}

DEVICE_TEST(buffer, serves_many_threads_and_queues) {
  numbers data(8);
  buffer shared(data);
  std::vector<std::jthread> threads;
  for (int t = 0; t < 4; ++t)
    threads.emplace_back([&] {
      sycl::queue own(q.get_device());
      for (int i = 0; i < 50; ++i) {
        add(i % 2 == 0 ? own : q, shared, 1);
        if (i % 10 == 0) ++shared.get_host_access()[7];
      }
    });
  threads.clear();
  EXPECT_EQ(contents(shared)[0], 200U);
  EXPECT_EQ(contents(shared)[7], 220U);
}

DEVICE_TEST(task_graph, random_ones_over_every_device_match_running_in_order) {
  std::vector<sycl::queue> queues{q, sycl::queue(q.get_device(), sycl::property::queue::in_order{})};
  for (const sycl::device& device : sycl::device::get_devices()) queues.emplace_back(device);
  falx::test::check_random_graphs(queues, queues);
}
