// Cycles with several entries, and loops that wait for another work-item.

#include "support/device_test.hpp"

namespace {

using falx::test::make_shared_vector;

struct cell {
  unsigned key;
  unsigned value;
};

template <typename Work> void expect_as_on_the_host(sycl::queue& q, Work work) {
  auto cells = make_shared_vector<cell>(q, 90);
  for (unsigned i = 0; i < cells.size(); ++i) cells[i] = {i * 2654435761U >> 9, i};
  std::vector<cell> expected(cells.begin(), cells.end());
  q.parallel_for(sycl::nd_range<1>(cells.size(), 45), [=, data = cells.data()](sycl::nd_item<1> it) {
     work(data[it.get_global_id(0)]);
   }).wait();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    work(expected[i]);
    EXPECT_EQ(cells[i].value, expected[i].value) << "work-item " << i;
  }
}

DEVICE_TEST(control_flow, duffs_device_reads_memory_each_time_round) {
  expect_as_on_the_host(q, [](cell& own) {
    unsigned rounds = own.key >> 4 & 3;
    unsigned step = 1;
    switch (own.key & 1) {
    case 0:
      do {
        step += rounds;
        [[fallthrough]];
      default: own.value = own.value * 5 + step;
      } while (rounds-- != 0);
    }
  });
}

DEVICE_TEST(control_flow, jumps_enter_nested_loops) {
  expect_as_on_the_host(q, [](cell& own) {
    unsigned jumps = 4;
    unsigned row = 0;
    unsigned column = 0;
    unsigned trail = own.value;
    if (own.key % 3 == 0) goto in_row;
    for (; row < 1 + own.key % 2; ++row) {
      for (column = 0; column < own.key % 4; ++column) {
      in_column:
        trail = trail * 3 + column;
        if (trail % 5 == 0 && jumps != 0 && jumps-- != 0) goto in_row;
      }
    in_row:
      trail = trail * 7 + row;
    }
    if (trail % 2 == 0 && jumps != 0 && jumps-- != 0) goto in_column;
    own.value = trail;
  });
}

DEVICE_TEST(control_flow, a_loop_may_test_its_exit_only_in_some_rounds) {
  expect_as_on_the_host(q, [](cell& own) {
    unsigned left = 5;
    unsigned state = own.key;
    for (unsigned round = 0;; ++round) {
      if (round >= state % 4) {
        if (left == 0) break;
        --left;
        own.value += round;
      }
      state = state * 7 + own.value;
    }
  });
}

using shared_word = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

/// `guarded(words, critical)` runs `critical` under a lock that it keeps in two words, which start as zero.
template <typename Guarded> void expect_mutual_exclusion(sycl::queue& q, Guarded guarded) {
  if (q.get_backend() == sycl::backend::opencl)
    GTEST_SKIP() << "OpenCL does not promise that a waiting work-item yields";
  if (q.get_backend() == sycl::backend::hip) GTEST_SKIP() << "the lanes of a wavefront run in lockstep";
  auto words = make_shared_vector<int>(q, 3);
  q.parallel_for(sycl::nd_range<1>(64, 32), [=, data = words.data()](sycl::nd_item<1> it) {
     const int id = static_cast<int>(it.get_global_id(0));
     guarded(data, [&] { data[2] += id; });
     sycl::group_barrier(it.get_group());
   }).wait();
  EXPECT_EQ(words[2], 63 * 64 / 2);
}

DEVICE_TEST(control_flow, a_lock_may_wait_on_a_load) {
  expect_mutual_exclusion(q, [](int* words, auto critical) {
    const int turn = shared_word(words[0])++;
    for (bool served = false; !served;) served = shared_word(words[1]) == turn;
    critical();
    ++shared_word(words[1]);
  });
}

DEVICE_TEST(control_flow, a_lock_may_wait_on_a_semaphore) {
  expect_mutual_exclusion(q, [](int* words, auto critical) {
    for (int seen = shared_word(words[0]); seen > 0 || !shared_word(words[0]).compare_exchange_weak(seen, seen + 1);)
      seen = shared_word(words[0]);
    critical();
    --shared_word(words[0]);
  });
}

DEVICE_TEST(control_flow, a_lock_may_count_its_tries) {
  expect_mutual_exclusion(q, [](int* words, auto critical) {
    for (std::uint64_t tries = 0; tries < std::uint64_t{1} << 50; ++tries)
      if (shared_word(words[0]).fetch_or(1) == 0) break;
    critical();
    shared_word(words[0]).store(0);
  });
}

DEVICE_TEST(control_flow, a_lock_may_wait_in_a_function_of_its_own) {
  expect_mutual_exclusion(q, [](int* words, auto critical) {
    const auto try_lock = [](int& word) __attribute__((noinline)) { return shared_word(word).fetch_max(1) == 0; };
    while (!try_lock(words[0])) {
    }
    critical();
    shared_word(words[0]).store(0);
  });
}

} // namespace
