// One program whose kernels take another branch on each target, and use that target's own language there.

#include "support/device_test.hpp"

#include <optional>

#ifdef __NVPTX__
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>
#include <sycl/ext/oneapi/experimental/cuda/masked_shuffles.hpp>
#endif

#ifdef __SPIR__
// Programs often declare what they call, with types of their own.
extern SYCL_EXTERNAL void __spirv_ControlBarrier(int execution, int memory, int semantics);
#endif

namespace {

using falx::test::make_shared_vector;

enum branch : int { on_host, on_cpu, on_ptx, on_spirv, on_amdgcn };

branch this_branch() {
#if defined(__NVPTX__) && !defined(__SPIR__) && !defined(__SYCL_NATIVE_CPU__)
  int taken = 0;
  asm("add.s32 %0, %1, %2;" : "=r"(taken) : "r"(1), "n"(on_ptx - 1));
  return static_cast<branch>(taken);
#elif defined(__SPIR__) && !defined(__SYCL_CUDA_ARCH__) && !defined(__SYCL_NATIVE_CPU__)
  return on_spirv;
#elif defined(__AMDGCN__) && !defined(__SYCL_NATIVE_CPU__)
  int taken = 0;
  asm("v_or_b32 %0, %1, %2" : "=v"(taken) : "n"(on_amdgcn), "v"(0));
  asm("s_mov_b32 %0, %1" : "=s"(taken) : "s"(__builtin_amdgcn_readfirstlane(taken)));
  return static_cast<branch>(taken);
#elif defined(__SYCL_NATIVE_CPU__) && defined(__SYCL_DEVICE_ONLY__)
  return on_cpu;
#else
  return on_host;
#endif
}

branch branch_of(const sycl::queue& q) {
  const sycl::backend backend = q.get_backend();
  if (backend == sycl::backend::hip) return on_amdgcn;
  return backend == sycl::backend::cuda ? on_ptx : backend == sycl::backend::opencl ? on_spirv : on_cpu;
}

sycl::ext::oneapi::experimental::device_global<int> first_counter;
sycl::ext::oneapi::experimental::device_global<int> second_counter;

struct host_layout {
  char tag;
  long double unused;
  long last;
};

constexpr int group_size = 64;

/// Runs the function on each work-item of two work-groups, and returns its results.
template <typename Function> std::vector<int> in_groups(sycl::queue& q, Function function) {
  auto results = make_shared_vector<int>(q, 2 * group_size, -1);
  q.submit([&](sycl::handler& handler) {
     const sycl::local_accessor<int> shared(group_size, handler);
     handler.parallel_for(
         sycl::nd_range<1>(results.size(), group_size),
         [=, out = results.data()](sycl::nd_item<1> item) { out[item.get_global_id(0)] = function(item, &shared[0]); });
   }).wait_and_throw();
  return {results.begin(), results.end()};
}

template <typename Function> std::vector<int> for_each_item(Function function) {
  std::vector<int> values(2 * group_size);
  for (int i = 0; i < 2 * group_size; ++i) values[i] = function(i);
  return values;
}

} // namespace

DEVICE_TEST(target_branches, each_target_takes_its_own_and_the_host_none) {
  auto result = make_shared_vector<int>(q, 3);
  q.single_task([out = result.data()] {
     out[0] = this_branch();
     out[1] = offsetof(host_layout, last);
#ifdef __SYCL_CUDA_ARCH__
     out[2] = __SYCL_CUDA_ARCH__;
#endif
   }).wait();
  EXPECT_EQ(this_branch(), on_host);
  EXPECT_EQ(result[0], branch_of(q));
  EXPECT_EQ(result[1], static_cast<int>(offsetof(host_layout, last)));
  EXPECT_EQ(result[2], branch_of(q) == on_ptx ? 700 : 0);
}

DEVICE_TEST(target_branches, branches_may_capture_less_and_in_another_order) {
  auto result = make_shared_vector<long>(q, 4);
  long* out = result.data();
  const volatile int three = 3;
  const char small = static_cast<char>(three);
  const long large = 1000L * three;
  const std::array<short, 3> table{1, 2, static_cast<short>(three)};
  const std::optional inner = [=](int i) -> long {
#if defined(__NVPTX__) || defined(__SPIR__)
    return table[i] + large;
#else
    return small - small + large + table[i];
#endif
  };
  q.parallel_for(3, [=](sycl::id<1> i) {
#ifdef __SYCL_DEVICE_ONLY__
     out[i] = (*inner)(static_cast<int>(i)) * small;
#else
    const long sum = large + small;
    out[i] = sum + (*inner)(0);
#endif
   }).wait();
  EXPECT_EQ(std::vector<long>(result.begin(), result.end()), (std::vector<long>{9003, 9006, 9009, 0}));
}

DEVICE_TEST(target_branches, a_named_kernel_may_have_another_function_object_in_each) {
  auto result = make_shared_vector<int>(q, 2);
  int* out = result.data();
#ifdef __SYCL_DEVICE_ONLY__
  q.single_task<class replaced>([=] { out[0] = 1; });
  q.single_task([=]() noexcept {
#else
  q.single_task<class replaced>([=] { out[0] = 2; });
  q.single_task([=] {
#endif
    out[1] = 3;
  });
  q.wait();
  EXPECT_EQ(result[0], 1);
  EXPECT_EQ(result[1], 3);
}

DEVICE_TEST(target_branches, branches_may_use_different_device_globals) {
  q.single_task([] {
#ifdef __SYCL_NATIVE_CPU__
     first_counter = 5;
#else
     second_counter = 7;
#endif
   }).wait();
  int first = -1;
  int second = -1;
  q.copy(first_counter, &first).wait();
  q.copy(second_counter, &second).wait();
  EXPECT_EQ(first, branch_of(q) == on_cpu ? 5 : 0);
  EXPECT_EQ(second, branch_of(q) == on_cpu ? 0 : 7);
}

DEVICE_TEST(target_branches, branches_may_require_different_things_of_the_device) {
#ifdef __NVPTX__
  constexpr int width = 32;
#else
  constexpr int width = 8;
#endif
  const auto sizes = q.get_device().get_info<sycl::info::device::sub_group_sizes>();
  const std::size_t expected = branch_of(q) == on_ptx ? 32 : 8;
  if (std::ranges::count(sizes, expected) == 0) GTEST_SKIP() << "the device has no sub-groups of " << expected;
  auto result = make_shared_vector<std::size_t>(q, 1);
  q.parallel_for(sycl::nd_range<1>(group_size, group_size), [out = result.data()](
                                                                sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(
                                                                width)]] {
     if (item.get_global_id(0) == 0) *out = item.get_sub_group().get_max_local_range()[0];
   }).wait();
  EXPECT_EQ(result[0], expected);
}

DEVICE_TEST(target_branches, each_kind_of_register_reaches_inline_ptx) {
  REQUIRE_ASPECT(fp64);
  auto result = make_shared_vector<double>(q, 5, 1.5);
  q.single_task([out = result.data()] {
     auto single = static_cast<float>(out[0]);
     double twice = out[1];
     auto wide = static_cast<long>(out[2]) << 40;
     auto narrow = static_cast<short>(out[3]);
     int chosen = 0;
#ifdef __NVPTX__
     asm("fma.rn.f32 %0, %0, %0, %1;" : "+f"(single) : "f"(1.0F));
     asm("mul.f64 %0, %1, %1;" : "=d"(twice) : "d"(twice));
     asm("{ .reg .b32 low, high; mov.b64 {low, high}, %1; mov.b64 %0, {high, low}; }" : "=l"(wide) : "l"(wide));
     asm("shl.b16 %0, %0, 3;" : "+h"(narrow));
     asm volatile("{ .reg .pred p, q; setp.gt.s32 p|q, %[in], 0; selp.s32 %0, 7, 9, q; }"
                  : "=r"(chosen)
                  : [in] "r"(int{narrow}));
#else
     single = single * single + 1;
     twice *= twice;
     wide >>= 32;
     narrow *= 8;
     chosen = narrow > 0 ? 9 : 7;
#endif
     out[0] = single;
     out[1] = twice;
     out[2] = static_cast<double>(wide);
     out[3] = narrow;
     out[4] = chosen;
   }).wait();
  EXPECT_EQ(std::vector<double>(result.begin(), result.end()), (std::vector<double>{3.25, 2.25, 256, 8, 9}));
}

DEVICE_TEST(target_branches, what_inline_ptx_stores_is_seen_by_plain_loads) {
  constexpr int count = 1 << 20;
  auto data = make_shared_vector<int>(q, count, 1);
  auto sums = make_shared_vector<int>(q, count);
  // The third launch may run a version that was specialised for the first two.
  for (int launch = 0; launch < 3; ++launch)
    q.parallel_for(count, [data = data.data(), sums = sums.data()](sycl::id<1> i) {
       const int before = data[i];
#ifdef __NVPTX__
       asm volatile("red.add.s32 [%0], %1;" ::"l"(data + i), "r"(static_cast<int>(i)) : "memory");
#else
      data[i] += static_cast<int>(i);
#endif
       sums[i] = data[i] - before;
     }).wait();
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += static_cast<int>(sums[i] != i || data[i] != 1 + 3 * i);
  EXPECT_EQ(wrong, 0);
}

DEVICE_TEST(target_branches, each_target_has_its_own_ids_and_barriers) {
  const auto mirrored = in_groups(q, []([[maybe_unused]] sycl::nd_item<1> item, int* shared) {
#if defined(__NVPTX__)
    const int own = __nvvm_read_ptx_sreg_tid_x();
    shared[own] = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + own;
    __syncthreads();
#elif defined(__SPIR__)
    const int own = static_cast<int>(__spirv_LocalInvocationId_x());
    shared[own] = static_cast<int>(__spirv_BuiltInWorkgroupId(0) * __spirv_WorkgroupSize_x()) + own;
    __spirv_ControlBarrier(2, 2, 0x110);
#elif defined(__AMDGCN__)
    const int own = static_cast<int>(__builtin_amdgcn_workitem_id_x());
    shared[own] = static_cast<int>(__builtin_amdgcn_workgroup_id_x()) * group_size + own;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#else
    const int own = static_cast<int>(item.get_local_id(0));
    shared[own] = static_cast<int>(item.get_global_id(0));
    sycl::group_barrier(item.get_group());
#endif
    return shared[group_size - 1 - own];
  });
  EXPECT_EQ(mirrored, for_each_item([](int i) { return i ^ (group_size - 1); }));
}

DEVICE_TEST(target_branches, each_target_has_its_own_shuffles_and_votes) {
  // Each work-item adds its neighbour's id to a hundred times that of the first of its four, and a vote.
  const auto sums = in_groups(q, [](sycl::nd_item<1> item, int* /*shared*/) {
    const int id = static_cast<int>(item.get_global_id(0));
    const auto lane = static_cast<unsigned>(item.get_sub_group().get_local_linear_id());
#if defined(__NVPTX__)
    const float neighbour = __nvvm_shfl_sync_bfly_f32(~0U, __nvvm_bitcast_i2f(id), 1, 31);
    const long first = cuda_shfl_sync_idx_i32(~0U, long{id} << 32, lane & ~3U, 31) >> 32;
    const bool odd = (__nvvm_vote_ballot_sync(~0U, id % 2 == 1) >> lane & 1) != 0;
    return __nvvm_bitcast_f2i(neighbour) + 100 * static_cast<int>(first) + (odd ? 100000 : 0);
#elif defined(__SPIR__)
    const int first = __spirv_GroupNonUniformShuffle(__spv::Scope::Subgroup, id, lane & ~3U);
    const bool odd = (__spirv_GroupNonUniformBallot(3, id % 2 == 1)[lane / 32] >> lane % 32 & 1) != 0;
    return __spirv_SubgroupShuffleXorINTEL(id, 1) + 100 * first + (odd ? 100000 : 0);
#elif defined(__AMDGCN__)
    const int first = __builtin_amdgcn_ds_bpermute(static_cast<int>(lane & ~3U) * 4, id);
    const bool odd = (__builtin_amdgcn_ballot_w64(id % 2 == 1) >> lane & 1) != 0;
    return __builtin_amdgcn_ds_bpermute(static_cast<int>(lane ^ 1) * 4, id) + 100 * first + (odd ? 100000 : 0);
#else
    const sycl::sub_group lanes = item.get_sub_group();
    return sycl::permute_group_by_xor(lanes, id, 1) + 100 * sycl::select_from_group(lanes, id, lane & ~3U) + id % 2 * 100000;
#endif
  });
  EXPECT_EQ(sums, for_each_item([](int i) { return (i ^ 1) + 100 * (i & ~3) + i % 2 * 100000; }));
}

DEVICE_TEST(target_branches, each_target_has_its_own_atomics_and_arithmetic) {
  auto totals = make_shared_vector<int>(q, 3, 4);
  const auto values = in_groups(q, [totals = totals.data()](sycl::nd_item<1> item, int* /*shared*/) {
    const int id = static_cast<int>(item.get_global_id(0));
    const auto real = static_cast<float>(id);
#if defined(__NVPTX__)
    __nvvm_atom_add_gen_i(&totals[0], id);
    __nvvm_atom_min_gen_i(&totals[1], -id);
    using pair = __fp16 __attribute__((ext_vector_type(2)));
    const pair halves = __nvvm_fma_rn_f16x2(pair{1, 2}, pair{0, 0}, pair{0, static_cast<__fp16>(real)});
    return static_cast<int>(__nvvm_sqrt_rn_f(real * halves[1])) + __nvvm_ldg_i(&totals[2]) +
           sycl::ext::oneapi::experimental::cuda::ldg(&totals[2]) + __nvvm_bar0_popc(id % 2);
#elif defined(__SPIR__)
    __spirv_AtomicIAdd(&totals[0], __spv::Scope::Device, __spv::MemorySemanticsMask::None, id);
    __spirv_AtomicSMin(reinterpret_cast<unsigned*>(&totals[1]), 1, 0, -id);
    return static_cast<int>(__spirv_ocl_fmax(real, -real)) + __spirv_ocl_s_min(totals[2], 9) + __spirv_AtomicLoad(&totals[2], 1, 0) +
           __spirv_GroupIAdd(__spv::Scope::Workgroup, __spv::GroupOperation::Reduce, id % 2);
#else
    using atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    atomic(totals[0]).fetch_add(id);
    atomic(totals[1]).fetch_min(-id);
    return static_cast<int>(real) + 2 * totals[2] + sycl::reduce_over_group(item.get_group(), id % 2, sycl::plus<>());
#endif
  });
  EXPECT_EQ(values, for_each_item([](int i) { return i + 8 + group_size / 2; }));
  EXPECT_EQ(totals[0], 4 + group_size * (2 * group_size - 1));
  EXPECT_EQ(totals[1], 1 - 2 * group_size);
}
