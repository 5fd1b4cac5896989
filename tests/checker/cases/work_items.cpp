// Races between work-items, and the waits between them that are no races.

#include "case.hpp"

#include <cstring>
#include <numeric>

CASE(missing_barrier, "race", "between work-items of one work-group") {
  int* out = zeros(q, 128);
  with_tile(q, 2, 64, [=](item it, auto tile, int me) {
    tile[me] = me;
    if (!faulty) sycl::group_barrier(it.get_group());
    out[it.get_global_id(0)] = tile[63 - me];
  });
  require(faulty || out[64] == 63);
}

CASE(missing_barrier_after_read, "race", "Previous read") {
  int* out = zeros(q, 64);
  with_tile(q, 1, 64, [=](item it, auto tile, int me) {
    for (int step = 0; step < 3; ++step) {
      if (me == 63) tile[0] = step;
      sycl::group_barrier(it.get_group());
      out[me] += tile[0];
      if (!faulty) sycl::group_barrier(it.get_group());
    }
  });
}

CASE(sub_group_in_step, "race", "need not run in step") {
  int* out = zeros(q, 1);
  with_tile(q, 1, 32, [=](item it, auto tile, int me) {
    tile[me] = me + 1;
    if (!faulty) sycl::group_barrier(it.get_sub_group());
    if (me == 0) *out = tile[0] + tile[1];
  });
}

CASE(barrier_of_another_sub_group, "race", "group_barrier of the work-group") {
  int* out = zeros(q, 64);
  with_tile(q, 1, 64, [=](item it, auto tile, int me) {
    tile[me] = me;
    sycl::group_barrier(it.get_sub_group());
    out[me] = tile[me ^ (faulty ? 32 : 16)];
  });
}

CASE(barrier_of_a_subset, "race", "sub-group") {
  int* out = zeros(q, 32);
  with_tile(q, 1, 32, [=](item it, auto tile, int me) {
    const auto eight = sycl::ext::oneapi::experimental::chunked_partition<8>(it.get_sub_group());
    tile[me] = me;
    sycl::group_barrier(eight);
    out[me] = tile[me ^ (faulty ? 8 : 4)];
  });
}

CASE(barrier_across_groups, "race", "between work-groups") {
  int* data = zeros(q, 256);
  q.parallel_for(sycl::nd_range<1>(128, 64), [=](item it) {
     const std::size_t i = it.get_global_id(0);
     data[i] = 1;
     sycl::group_barrier(it.get_group(), scope::device);
     data[128 + i] = data[i ^ (faulty ? 64 : 32)];
   }).wait();
}

CASE(neighbouring_bytes, "race", "work-item {0, 1} of kernel") {
  char* bytes = zeros<char>(q, 64);
  q.parallel_for(sycl::range<2>(8, 8), [=](sycl::item<2> i) { bytes[i.get_linear_id() >> faulty] = 1; }).wait();
}

CASE(overlapping_sizes, "race", "at offset 6 in a shared allocation of 16 bytes") {
  auto* words = zeros<std::uint64_t>(q, 2);
  q.parallel_for(2, [=](sycl::id<1> i) {
     if (i == 0) reinterpret_cast<std::uint16_t*>(words)[faulty ? 3 : 4] = 1;
     if (i == 1) std::memset(words, 0, 8);
   }).wait();
}

CASE(plain_beside_atomic, "race", "atomic write") {
  int* counts = zeros(q, 2);
  q.parallel_for(100, [=](sycl::id<1> i) {
     atomic<>(counts[0]) += 1;
     if (i == 99) counts[1] = faulty ? counts[0] : atomic<>(counts[0]).load();
   }).wait();
  require(counts[0] == 100);
}

CASE(narrow_scope, "race", "give both atomic operations memory_scope::device") {
  int* counts = zeros(q, 2);
  q.parallel_for(sycl::nd_range<1>(64, 32), [=](item it) {
     atomic<order::relaxed, scope::work_group>(counts[faulty ? 0 : it.get_group(0)]) += 1;
   }).wait();
}

CASE(scope_of_a_sub_group, "race", "memory_scope::sub_group") {
  int* counts = zeros(q, 2);
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) {
     atomic<order::relaxed, scope::sub_group>(counts[faulty ? 0 : it.get_sub_group().get_group_linear_id()]) += 1;
   }).wait();
}

/// The last group writes a value, and the first waits for it.
template <typename Send, typename Receive> static void pass_message(sycl::queue& q, Send send, Receive receive) {
  int* cells = zeros(q, 3);
  q.parallel_for(sycl::nd_range<1>(5 * 8, 8), [=](item it) {
     if (it.get_global_id(0) == 39) cells[1] = 7, send(cells[0]);
     if (it.get_global_id(0) == 0) receive(cells[0]), cells[2] = cells[1];
   }).wait();
  require(cells[2] == 7);
}

static void await(int& flag, int value = 1) {
  while (atomic<>(flag).load(order::acquire) != value) {
  }
}

CASE(relaxed_store, "race", "between work-groups") {
  pass_message(
      q, [=](int& flag) { atomic<>(flag).store(1, faulty ? order::relaxed : order::release); },
      [](int& flag) { await(flag); });
}

CASE(relaxed_load, "race", "between work-groups") {
  pass_message(
      q, [](int& flag) { atomic<>(flag).store(1, order::release); },
      [=](int& flag) {
        while (atomic<>(flag).load(faulty ? order::relaxed : order::acquire) == 0) {
        }
      });
}

CASE(narrow_fence, "race", "between work-groups") {
  pass_message(
      q,
      [=](int& flag) {
        faulty ? sycl::atomic_fence(order::release, scope::work_group)
               : sycl::atomic_fence(order::release, scope::device);
        atomic<>(flag).store(1);
      },
      [](int& flag) {
        while (atomic<>(flag).load() == 0) {
        }
        sycl::atomic_fence(order::acquire, scope::device);
      });
}

CASE(write_after_release, "race", "Previous write") {
  int* cells = zeros(q, 3);
  q.parallel_for(2, [=](sycl::id<1> i) {
     if (i == 1) return await(cells[0]), void(cells[2] = cells[1]);
     if (!faulty) cells[1] = 1;
     atomic<>(cells[0]).store(1, order::release);
     if (faulty) cells[1] = 1;
   }).wait();
}

CASE(broken_release_sequence, "race", "work-item 2 of kernel") {
  int* cells = zeros(q, 3);
  q.parallel_for(3, [=](sycl::id<1> i) {
     if (i == 0) cells[1] = 1, atomic<>(cells[0]).store(1, order::release);
     if (i == 1) {
       while (atomic<>(cells[0]).load() != 1) {
       }
       faulty ? atomic<>(cells[0]).store(2) : void(atomic<>(cells[0]).fetch_add(1));
     }
     if (i == 2) await(cells[0], 2), cells[2] = cells[1];
   }).wait();
}

CASE(lock, "race", "between work-groups") {
  int* cells = zeros(q, 2);
  q.parallel_for(sycl::nd_range<1>(faulty ? 2 : 4096, faulty ? 1 : 64), [=](item) {
     while (atomic<>(cells[0]).exchange(1, order::acquire) != 0) {
     }
     cells[1] += 1;
     atomic<>(cells[0]).store(0, faulty ? order::relaxed : order::release);
   }).wait();
  require(faulty || cells[1] == 4096);
}

CASE(last_group_sums, "race", "between work-groups") {
  int* cells = zeros(q, 2 + 256);
  q.parallel_for(sycl::nd_range<1>(256, 32), [=](item it) {
     cells[2 + it.get_global_id(0)] = 1;
     if (!faulty) sycl::atomic_fence(order::release, scope::device);
     sycl::group_barrier(it.get_group());
     const bool is_last = it.get_group().leader() && atomic<>(cells[0]).fetch_add(1) == 7;
     if (!sycl::any_of_group(it.get_group(), is_last)) return;
     sycl::atomic_fence(order::acquire, scope::device);
     if (it.get_local_id(0) == 5) cells[1] = std::accumulate(cells + 2, cells + 258, 0);
   }).wait();
  require(cells[1] == 256);
}

SILENT_CASE(barrier_of_all_groups) {
  int* cells = zeros(q, 1 + 2 * 640);
  q.parallel_for(sycl::nd_range<1>(640, 16), [=](item it) {
     const std::size_t i = it.get_global_id(0);
     cells[1 + i] = i;
     sycl::group_barrier(it.get_group());
     if (it.get_group().leader()) atomic<order::acq_rel>(cells[0]) += 1, await(cells[0], 40);
     sycl::group_barrier(it.get_group());
     cells[641 + i] = cells[640 - i];
   }).wait();
  require(cells[641] == 639);
}

SILENT_CASE(turns_in_reverse_order) {
  int* cells = zeros(q, 2);
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) {
     const int turn = 63 - it.get_local_id(0);
     await(cells[0], turn);
     cells[1] += turn;
     atomic<>(cells[0]).store(turn + 1, order::release);
   }).wait();
  require(cells[1] == 63 * 32);
}

SILENT_CASE(group_algorithms_and_reductions) {
  int* data = zeros(q, 203);
  q.parallel_for(sycl::nd_range<1>(200, 100), sycl::reduction(data + 200, std::plus<>()), [=](item it, auto& sum) {
     const auto group = it.get_group();
     int* const own = data + 100 * it.get_group(0);
     own[it.get_local_id(0)] = sycl::reduce_over_group(group, 1, sycl::plus<>());
     sycl::joint_inclusive_scan(group, own, own + 90, own, sycl::plus<>());
     if (it.get_local_id(0) < 32)
       sycl::joint_inclusive_scan(it.get_sub_group(), own + 90, own + 99, own + 90, sycl::plus<>());
     sum += sycl::group_broadcast(group, own[89], 3);
   }).wait();
  q.parallel_for(5000, sycl::reduction(data + 201, std::plus<>()), [=](sycl::id<1>, auto& sum) { sum += 1; });
  q.parallel_for(5000, sycl::reduction(data + 202, std::plus<>()), [=](sycl::id<1>, auto& sum) { sum += 2; });
  q.wait();
  require(data[200] == 200 * 9000 && data[98] == 900 && data[201] == 5000 && data[202] == 10000);
}

SILENT_CASE(tangles_in_a_loop) {
  int* out = zeros(q, 32);
  q.parallel_for(sycl::nd_range<1>(32, 32), [out, rounds = 2](item it) {
     const int me = it.get_local_id(0);
     for (int round = 0; round < rounds; ++round)
       if ((me + round) % 2 == 0)
         out[me] += sycl::ext::oneapi::experimental::entangle(it.get_sub_group()).get_local_linear_range();
   }).wait();
  require(out[0] == 16 && out[1] == 16);
}

CASE(hierarchical, "race", "separate calls of parallel_for_work_item") {
  int* out = zeros(q, 16);
  q.submit([&](sycl::handler& h) {
     h.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(8), [=](sycl::group<1> group) {
       int tile[8];
       int base = 10;
       group.parallel_for_work_item([&](sycl::h_item<1> it) {
         const std::size_t me = it.get_local_id(0);
         tile[me] = base + me;
         if (faulty) out[it.get_global_id(0)] = tile[me / 2];
       });
       base = 100;
       group.parallel_for_work_item(
           [&](sycl::h_item<1> it) { out[it.get_global_id(0)] = base + tile[7 - it.get_local_id(0)]; });
     });
   }).wait();
  require(out[8] == 117);
}

CASE(early_return, "divergence", "has returned") {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) {
     if (faulty && it.get_local_id(0) >= 50) return;
     sycl::group_barrier(it.get_group());
   }).wait();
}

CASE(barriers_in_two_branches, "divergence", "only part of a work-group") {
  q.parallel_for(sycl::nd_range<1>(128, 64), [=](item it) {
     if ((faulty ? it.get_local_id(0) : it.get_group(0)) % 2 == 0)
       it.barrier();
     else
       it.barrier();
   }).wait();
}

CASE(partial_shuffle, "divergence", "only part of a sub-group") {
  int* out = zeros(q, 64);
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) [[sycl::reqd_sub_group_size(32)]] {
     const std::size_t me = it.get_local_id(0);
     if (me < (faulty ? 16 : 32)) out[me] = sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>());
   }).wait();
  require(faulty || out[31] == 32);
}

CASE(broadcast_from_several, "argument-mismatch",
     "'local_linear_id' is 0 in the group's leader, but 1 in work-item 32") {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) {
     sycl::group_broadcast(it.get_group(), 1, faulty ? it.get_local_id(0) / 32 : 1);
   }).wait();
}

CASE(shift_by_several, "argument-mismatch", "'delta'") {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](item it) {
     sycl::shift_group_left(it.get_sub_group(), 1, it.get_local_id(0) / (faulty ? 16 : 32));
   }).wait();
}

CASE(joint_range_of_each, "argument-mismatch", "'last'") {
  int* data = zeros(q, 64);
  q.parallel_for(sycl::nd_range<1>(8, 8), [=](item it) {
     sycl::joint_reduce(it.get_group(), data, data + 8 + (faulty ? it.get_local_id(0) : 0), sycl::plus<>());
   }).wait();
}
