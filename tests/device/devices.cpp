// Platforms, devices, contexts and selectors.

#include "support/device_test.hpp"

#include <falx/selection.hpp>

#include <algorithm>
#include <unordered_set>

namespace {

namespace info = sycl::info;

template <typename Action> std::error_code code_of(Action action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    return error.code();
  }
  return {};
}

template <typename T> bool contains(const std::vector<T>& items, const T& wanted) {
  return std::find(items.begin(), items.end(), wanted) != items.end();
}

struct only : sycl::cpu_selector {
  explicit only(const sycl::device& one) : wanted(one) {}
  int operator()(const sycl::device& candidate) const override { return candidate == wanted ? 0 : -1; }
  sycl::device wanted;
};

} // namespace

DEVICE_TEST(devices, a_device_is_listed_once_in_its_platform_and_its_default_context) {
  const sycl::device device = q.get_device();
  const auto all = sycl::device::get_devices();
  EXPECT_EQ(std::unordered_set<sycl::device>(all.begin(), all.end()).size(), all.size());
  EXPECT_TRUE(contains(sycl::device::get_devices(device.get_info<info::device::device_type>()), device));
  EXPECT_TRUE(sycl::device::get_devices(info::device_type::host).empty());

  const sycl::platform platform = device.get_platform();
  EXPECT_TRUE(contains(sycl::platform::get_platforms(), platform));
  EXPECT_TRUE(platform.khr_get_default_context() == sycl::queue(device).get_context());
  EXPECT_TRUE(platform.khr_get_default_context().get_devices() == platform.get_devices());
  EXPECT_EQ(platform.get_devices(info::device_type::automatic).size(), 1U);
}

DEVICE_TEST(devices, queries_meet_the_least_that_the_specification_allows) {
  const sycl::device device = q.get_device();
  EXPECT_EQ(device.is_cpu() + device.is_gpu() + device.is_accelerator(), 1);
  EXPECT_NE(device.get_info<info::device::name>(), "");
  EXPECT_GE(device.get_info<info::device::max_compute_units>(), 1U);
  EXPECT_GE(device.get_info<info::device::local_mem_size>(), 32U * 1024);
  EXPECT_GE(device.get_info<info::device::max_parameter_size>(), 1024U);
  EXPECT_FALSE(device.get_info<info::device::sub_group_sizes>().empty());
  EXPECT_EQ(device.get_info<info::device::double_fp_config>().empty(), !device.has(sycl::aspect::fp64));
  EXPECT_EQ(device.get_info<info::device::max_work_item_sizes<3>>()[2],
            device.get_info<info::device::max_work_item_sizes<1>>()[0]);
  EXPECT_GE(device.get_info<sycl::ext::oneapi::experimental::info::device::max_work_groups<2>>()[1], 65535U);
  for (const sycl::aspect aspect : device.get_info<info::device::aspects>()) EXPECT_TRUE(device.has(aspect));

  EXPECT_EQ(code_of([&] { device.get_info<info::device::parent_device>(); }), sycl::errc::invalid);
  EXPECT_EQ(!code_of([&] { device.get_info<info::device::profile>(); }), device.get_backend() == sycl::backend::opencl);
  EXPECT_EQ(!code_of([&] { device.get_info<sycl::ext::intel::info::device::free_memory>(); }),
            device.has(sycl::aspect::ext_intel_free_memory));
}

DEVICE_TEST(devices, answer_intels_queries_where_they_have_the_aspect) {
  namespace intel = sycl::ext::intel::info::device;
  const sycl::device device = q.get_device();
#define EXPECT_ANSWER(name)                                                                                            \
  if (device.has(sycl::aspect::ext_intel_##name))                                                                      \
    EXPECT_NE(device.get_info<intel::name>(), 0U);                                                                     \
  else                                                                                                                 \
    EXPECT_EQ(code_of([&] { device.get_info<intel::name>(); }), sycl::errc::feature_not_supported)
  EXPECT_ANSWER(device_id);
  EXPECT_ANSWER(gpu_eu_simd_width);
  EXPECT_ANSWER(gpu_eu_count);
  EXPECT_ANSWER(gpu_slices);
  EXPECT_ANSWER(gpu_subslices_per_slice);
  EXPECT_ANSWER(gpu_eu_count_per_subslice);
  EXPECT_ANSWER(gpu_hw_threads_per_eu);
  EXPECT_ANSWER(max_mem_bandwidth);
  EXPECT_ANSWER(memory_clock_rate);
  EXPECT_ANSWER(memory_bus_width);
#undef EXPECT_ANSWER
  EXPECT_FALSE(device.has(sycl::aspect::ext_intel_matrix));
}

#ifdef __aarch64__
constexpr auto own_cpu = sycl::ext::oneapi::experimental::architecture::aarch64;
constexpr auto other_cpu = sycl::ext::oneapi::experimental::architecture::x86_64;
#else
constexpr auto own_cpu = sycl::ext::oneapi::experimental::architecture::x86_64;
constexpr auto other_cpu = sycl::ext::oneapi::experimental::architecture::aarch64;
#endif

DEVICE_TEST(devices, tell_kernels_their_architecture) {
  namespace syclex = sycl::ext::oneapi::experimental;
  using enum syclex::architecture;
  using enum syclex::arch_category;
  static_assert(intel_gpu_12_55_8 == intel_gpu_dg2_g10 && intel_gpu_pvc < intel_gpu_lnl_m);
  static_assert(nvidia_gpu_sm_90 < nvidia_gpu_sm_90a && amd_gpu_gfx90c < amd_gpu_gfx1010);
  const sycl::device device = q.get_device();
  const syclex::architecture own = device.get_info<syclex::info::device::architecture>();
  const bool is_nvidia = device.ext_oneapi_architecture_is(nvidia_gpu);
  EXPECT_EQ(device.ext_oneapi_architecture_is(own_cpu), device.is_cpu());
  EXPECT_EQ(is_nvidia, device.get_backend() == sycl::backend::ext_oneapi_cuda);

  auto taken = falx::test::make_shared_vector<int>(q, 3);
  q.single_task([out = taken.data()] {
     syclex::if_architecture_is<other_cpu>([&] { out[0] += 16; });
     syclex::if_architecture_is<intel_cpu_spr, own_cpu>([&] { out[0] += 1; })
         .else_if_architecture_is_lt<nvidia_gpu_sm_80>([&] { out[0] += 2; })
         .else_if_architecture_is<nvidia_gpu>([&] { out[0] += 4; })
         .otherwise([&] { out[0] += 8; });
     syclex::if_architecture_is_between<nvidia_gpu_sm_80, nvidia_gpu_sm_90>([&] { out[1] = 1; });
     syclex::if_architecture_is_gt<own_cpu>([&] { out[2] += 1; }).else_if_architecture_is_le<own_cpu>([&] {
       out[2] += 2;
     });
   }).wait_and_throw();
  EXPECT_EQ(taken[0], device.is_cpu() ? 1 : !is_nvidia ? 8 : own < nvidia_gpu_sm_80 ? 2 : 4);
  EXPECT_EQ(taken[1], own >= nvidia_gpu_sm_80 && own <= nvidia_gpu_sm_90);
  EXPECT_EQ(taken[2], device.is_cpu() ? 2 : 0);
}

DEVICE_TEST(devices, need_only_the_aspects_of_their_own_architectures_branch) {
  namespace syclex = sycl::ext::oneapi::experimental;
  using enum syclex::architecture;
  using enum syclex::arch_category;
  static_assert(SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE == 1);
  const sycl::device device = q.get_device();
  auto values = falx::test::make_shared_vector<float>(q, 2, 3);
  const auto halve = [](float& value) { value = static_cast<sycl::half>(value) * static_cast<sycl::half>(0.5F); };

  // No device that runs this has that architecture, and every other has nothing to do in the second kernel.
  q.single_task([=, data = values.data()] {
     syclex::if_architecture_is<amd_gpu_gfx700>([&] { halve(data[0]); }).otherwise([&] { data[0] += 1; });
   }).wait_and_throw();
  q.single_task([=, data = values.data()] {
     syclex::if_architecture_is<nvidia_gpu>([&] { halve(data[0]); });
   }).wait_and_throw();
  EXPECT_EQ(values[0], device.ext_oneapi_architecture_is(nvidia_gpu) ? 2 : 4);

  const auto halve_on_cpus = [&] {
    q.single_task([=, data = values.data()] {
       syclex::if_architecture_is<own_cpu>([&] { halve(data[1]); });
     }).wait_and_throw();
  };
  if (device.is_cpu() && !device.has(sycl::aspect::fp16)) {
    EXPECT_EQ(code_of(halve_on_cpus), sycl::errc::kernel_not_supported);
    return;
  }
  halve_on_cpus();
  EXPECT_EQ(values[1], device.is_cpu() ? 1.5F : 3);
}

DEVICE_TEST(devices, oneapis_limits_on_groups_fit_an_int) {
  namespace oneapi = sycl::ext::oneapi::experimental::info::device;
  const sycl::device device = q.get_device();
  const auto groups = device.get_info<oneapi::max_work_groups<3>>();
  for (const std::size_t limit : {groups[0], groups[1], groups[2], device.get_info<oneapi::max_global_work_groups>()}) {
    EXPECT_GE(limit, 65535U);
    EXPECT_LE(limit, std::size_t{INT_MAX});
  }
}

DEVICE_TEST(devices, reference_counts_follow_copies) {
  const sycl::queue own(q.get_device());
  const std::uint32_t before = own.get_info<info::queue::reference_count>();
  const std::vector<sycl::queue> copies(2, own);
  EXPECT_EQ(own.get_info<info::queue::reference_count>(), before + copies.size());
  EXPECT_GE(own.get_context().get_info<info::context::reference_count>(), 1U);
  EXPECT_EQ(own.get_device().get_info<info::device::reference_count>(), 1U);

  const sycl::event done = q.single_task<class counted>([] {});
  const std::vector<sycl::event> events(2, done);
  EXPECT_EQ(done.get_info<info::event::reference_count>(), 1 + events.size());
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<counted, sycl::bundle_state::executable>(q.get_context(), {q.get_device()})
          .get_kernel<counted>();
  const std::uint32_t alone = kernel.get_info<info::kernel::reference_count>();
  const std::vector<sycl::kernel> kernels(2, kernel);
  EXPECT_EQ(kernel.get_info<info::kernel::reference_count>(), alone + kernels.size());
}

TEST(devices, dpcpps_list_of_aspects_gives_their_names) {
  const auto name_of = [](sycl::aspect which) -> std::string {
    switch (which) {
#define __SYCL_ASPECT(name, number)                                                                                    \
  case sycl::aspect::name: return #name;
#include <sycl/info/aspects.def>
#include <sycl/info/aspects_deprecated.def>
#undef __SYCL_ASPECT
    }
    return "unknown";
  };
  EXPECT_EQ(name_of(sycl::aspect::fp64), "fp64");
}

DEVICE_TEST(devices, every_form_of_selector_can_pick_it) {
  const sycl::device device = q.get_device();
  EXPECT_TRUE(sycl::device(falx::selector(falx::device_id(device))) == device);
  EXPECT_TRUE(sycl::device([&](const auto& candidate) { return candidate == device; }) == device);
  EXPECT_TRUE(sycl::queue(only(device)).get_device() == device);
  EXPECT_TRUE(only(device).select_device() == device);
  EXPECT_EQ(falx::explain(falx::selector(falx::device_id(device))).chosen, falx::device_id(device));
}

DEVICE_TEST(devices, ties_go_to_the_first_listed_and_no_match_throws) {
  EXPECT_TRUE(sycl::device([calls = 0](const sycl::device&) mutable { return 0 * ++calls; }) ==
              sycl::device::get_devices().front());
  EXPECT_TRUE(sycl::device(sycl::aspect_selector()) == sycl::device());
  EXPECT_EQ(code_of([] { sycl::device([](const sycl::device&) { return -1; }); }), sycl::errc::runtime);
  EXPECT_EQ(code_of([] { sycl::device(sycl::aspect_selector({sycl::aspect::cpu}, {sycl::aspect::cpu})); }),
            sycl::errc::runtime);
  EXPECT_EQ(code_of([] { sycl::ext::oneapi::filter_selector("gpu:cpu"); }), sycl::errc::invalid);
}

DEVICE_TEST(devices, a_context_holds_devices_of_one_platform) {
  const sycl::device device = q.get_device();
  EXPECT_EQ(sycl::context(std::vector{device, device}).get_devices().size(), 1U);
  EXPECT_TRUE(sycl::context(device) != sycl::context(device));
  EXPECT_EQ(code_of([] { sycl::context(std::vector<sycl::device>{}); }), sycl::errc::invalid);
  for (const sycl::device& other : sycl::device::get_devices())
    EXPECT_EQ(!code_of([&] { sycl::context(std::vector{device, other}); }),
              other.get_platform() == device.get_platform());
}

DEVICE_TEST(devices, sub_devices_know_their_parent_and_run_kernels) {
  constexpr auto equally = info::partition_property::partition_equally;
  const sycl::device device = q.get_device();
  if (!contains(device.get_info<info::device::partition_properties>(), equally)) {
    EXPECT_EQ(code_of([&] { device.create_sub_devices<equally>(1); }), sycl::errc::feature_not_supported);
    return;
  }
  const std::size_t units = device.get_info<info::device::max_compute_units>();
  EXPECT_EQ(code_of([&] { device.create_sub_devices<equally>(units + 1); }), sycl::errc::invalid);
  const auto parts = device.create_sub_devices<equally>(units / 2);
  ASSERT_GE(parts.size(), 2U);
  EXPECT_TRUE(parts[1].get_info<info::device::parent_device>() == device);
  EXPECT_EQ(parts[1].get_info<info::device::partition_type_property>(), equally);
  EXPECT_EQ(parts[1].get_info<info::device::max_compute_units>(), units / 2);
  EXPECT_EQ(falx::device_id(parts[1]), falx::device_id(device) + ".1");

  sycl::queue part(parts[1]);
  auto values = falx::test::make_shared_vector<int>(part, 100);
  part.parallel_for(values.size(), [out = values.data()](sycl::id<1> i) { out[i] = 7; }).wait_and_throw();
  EXPECT_EQ(std::count(values.begin(), values.end(), 7), 100);
}
