// Hierarchical kernels mean the same with one thread for each work-group, and with one for each work-item.

#include "support/device_test.hpp"

#include <algorithm>
#include <numeric>

using falx::test::make_shared_vector;

namespace {

using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
constexpr int groups = 5;
constexpr int items = 48;

/// Gives the kernel an integer for each work-item, and checks that it leaves `expected(group, item)` in each.
template <typename Body, typename Expected> void check_groups(sycl::queue& q, Body body, Expected expected) {
  auto seen = make_shared_vector<int>(q, groups * items, 0);
  q.submit([&](sycl::handler& h) {
     h.parallel_for_work_group(sycl::range(groups), sycl::range(items), [body, all = seen.data()](sycl::group<1> g) {
       body(g, all + g.get_group_id(0) * items);
     });
   }).wait_and_throw();
  for (int i = 0; i < groups * items; ++i) ASSERT_EQ(seen[i], expected(i / items, i % items)) << "at " << i;
}

/// Calls `body(local id)` for each work-item. A helper that is not to be inlined must work too.
template <typename Body> [[gnu::noinline]] void each_item(const sycl::group<1>& g, const Body& body) {
  g.parallel_for_work_item([&](sycl::h_item<1> item) { body(static_cast<int>(item.get_local_id(0))); });
}

[[gnu::noinline]] int next_of(int& cell) { return ++cell; }

} // namespace

DEVICE_TEST(hierarchical, effects_at_group_scope_happen_once_and_all_work_items_see_their_results) {
  const auto body = [](sycl::group<1> g, int* out) {
    out[0] += 10;
    while (counter(out[1]).fetch_add(1) < 3) each_item(g, [&](int i) { out[i] += i > 1 ? 100 : 0; });
    const int called = next_of(out[0]);
    const int counted = out[1];
    each_item(g, [&](int i) { out[i] += called * 1000 + counted; });
  };
  check_groups(q, body, [](int, int i) { return 11004 + (i == 0 ? 11 : i == 1 ? 4 : 300); });
}

DEVICE_TEST(hierarchical, a_variable_that_one_work_item_writes_steers_the_group) {
  const auto body = [](sycl::group<1> g, int* out) {
    const int last = 40 + static_cast<int>(g.get_group_id(0));
    bool found = false;
    int rounds = 0;
    for (; !found; ++rounds)
      each_item(g, [&](int i) {
        if (i == last && rounds == last - 40) found = true;
      });
    if (rounds == 2) return;
    each_item(g, [&](int i) { out[i] = rounds; });
  };
  check_groups(q, body, [](int group, int) { return group == 1 ? 0 : group + 1; });
}

DEVICE_TEST(hierarchical, work_items_pass_on_pointers_to_the_groups_variables_and_to_captures) {
  const std::array<int, 3> table{7, 8, 9};
  const auto body = [table](sycl::group<1> g, int* out) {
    int first[items];
    int second[items];
    int* sides[] = {first, second};
    const int* chosen = nullptr;
    each_item(g, [&](int i) {
      first[i] = i;
      if (i == items - 1) chosen = &table[g.get_group_id(0) % 3];
    });
    for (int round = 0; round < *chosen; ++round)
      each_item(g, [&](int i) { sides[(round + 1) % 2][i] = sides[round % 2][(i + 1) % items]; });
    each_item(g, [&](int i) { out[i] = sides[*chosen % 2][i]; });
  };
  check_groups(q, body, [](int group, int i) { return (i + 7 + group % 3) % items; });
}

DEVICE_TEST(hierarchical, private_memory_may_be_a_member_and_group_variables_may_be_large) {
  const auto with_member = [](sycl::group<1> g, int* out) {
    struct {
      int base;
      sycl::private_memory<int> own;
    } state{3, g};
    g.parallel_for_work_item([&](sycl::h_item<1> item) { state.own(item) = state.base + item.get_local_id(0); });
    g.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_local_id(0)] = state.own(item); });
  };
  check_groups(q, with_member, [](int, int i) { return 3 + i; });
  const auto with_large_array = [](sycl::group<1> g, int* out) {
    int sparse[items * 300];
    each_item(g, [&](int i) { sparse[i * 300] = i; });
    each_item(g, [&](int i) { out[i] = sparse[(items - 1 - i) * 300]; });
  };
  check_groups(q, with_large_array, [](int, int i) { return items - 1 - i; });
}

DEVICE_TEST(hierarchical, helpers_and_captures_are_private_memory_and_a_loop_may_swap_variables) {
  const auto read_private = [](const int& value) {
    const auto cast =
        sycl::address_space_cast<sycl::access::address_space::private_space, sycl::access::decorated::no>(&value);
    return cast.get() != nullptr ? *cast : -1;
  };
  const auto body = [read_private, captured = 2](sycl::group<1> g, int* out) {
    int x = read_private(out[0] + 1);
    int y = read_private(captured);
    for (std::size_t round = 0; round < g.get_group_range(0); ++round, std::swap(x, y))
      each_item(g, [&](int i) { out[i] = out[i] * 10 + x; });
  };
  check_groups(q, body, [](int, int) { return 12121; });
}

DEVICE_TEST(hierarchical, copies_and_local_accessors_work_at_group_scope) {
  auto data = make_shared_vector<int>(q, groups * items);
  std::iota(data.begin(), data.end(), 0);
  q.submit([&](sycl::handler& h) {
     const sycl::local_accessor<int> tile(items, h);
     h.parallel_for_work_group(sycl::range(groups), sycl::range(items), [=, all = data.data()](sycl::group<1> g) {
       int* const own = all + g.get_group_id(0) * items;
       const auto source =
           sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::yes>(own);
       g.wait_for(g.async_work_group_copy(tile.get_multi_ptr<sycl::access::decorated::yes>(), source, items));
       each_item(g, [&](int i) { own[i] = tile[items - 1 - i]; });
     });
   }).wait_and_throw();
  for (int i = 0; i < groups * items; ++i) ASSERT_EQ(data[i], i - i % items + items - 1 - i % items);
}

DEVICE_TEST(hierarchical, a_launch_with_no_size_gets_threads_only_for_logical_ranges) {
  constexpr std::size_t rows = 9;
  constexpr std::size_t columns = 37;
  auto seen = make_shared_vector<int>(q, 2 + rows * columns, 0);
  int* const out = seen.data();
  q.submit([&](sycl::handler& h) {
     h.parallel_for_work_group(sycl::range(2, 3), [=](sycl::group<2> g) {
       g.parallel_for_work_item([&](sycl::h_item<2>) { ++counter(out[0]); });
     });
   }).wait_and_throw();
  q.submit([&](sycl::handler& h) {
     h.parallel_for_work_group(sycl::range(1, 1), [=](sycl::group<2> g) {
       out[1] = static_cast<int>(g.get_local_linear_range());
       g.parallel_for_work_item({rows, columns}, [&](sycl::h_item<2> item) {
         out[2 + item.get_logical_local().get_linear_id()] +=
             item.get_physical_local_id() == item.get_logical_local_id() % sycl::id<2>(g.get_local_range());
       });
     });
   }).wait_and_throw();
  EXPECT_EQ(seen[0], 6);
  EXPECT_EQ(seen[1], q.get_backend() == sycl::backend::host ? 1 : 128);
  EXPECT_EQ(std::count(seen.begin() + 2, seen.end(), 1), rows * columns);
}

DEVICE_TEST(hierarchical, a_size_that_the_device_cannot_take_is_refused) {
  for (const std::size_t size :
       {std::size_t{0}, q.get_device().get_info<sycl::info::device::max_work_group_size>() + 1})
    EXPECT_THROW(q.submit([&](sycl::handler& h) {
      h.parallel_for_work_group(sycl::range(2), sycl::range(size), [](sycl::group<1> g) { each_item(g, [](int) {}); });
    }),
                 sycl::exception);
}
