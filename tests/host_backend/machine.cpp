// How the host back end sizes and splits the CPU, on described machines.

#include "backends/discovery.hpp"
#include "backends/host/arm_models.hpp"
#include "backends/host/partition.hpp"

#include <sycl/exception.hpp>

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace falx::backends::host {
namespace {

using selection::affinity_domain;

cgroup_limits limits_given(std::initializer_list<std::pair<const char*, const char*>> files) {
  std::string root = testing::TempDir() + "falx-cgroup-XXXXXX";
  EXPECT_NE(mkdtemp(root.data()), nullptr);
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  }
  const cgroup_limits limits = read_cgroup_limits(root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST(host_resources, takes_the_tightest_limits_of_a_version_2_group_and_its_ancestors) {
  const cgroup_limits limits =
      limits_given({{"/proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                             "30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"},
                    {"/proc/self/cgroup", "0::/job/step/task\n"},
                    {"/cg/job/cpu.max", "250000 100000\n"},
                    {"/cg/job/step/cpu.max", "800000 100000\n"},
                    {"/cg/job/step/memory.max", "1048576\n"},
                    {"/cg/job/step/task/cpu.max", "max 100000\n"},
                    {"/cg/job/step/task/memory.max", "max\n"}});
  EXPECT_EQ(limits.cpus, 2.5);
  EXPECT_EQ(limits.memory_bytes, 1048576);
}

TEST(host_resources, reads_a_version_1_group_as_a_container_mounts_it) {
  const cgroup_limits limits =
      limits_given({{"/proc/self/mountinfo", "30 22 0:26 /box/a1 /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
                                             "31 22 0:27 /box/a1 /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
                    {"/proc/self/cgroup", "5:cpuset:/box/a1\n4:cpu,cpuacct:/box/a1/inner\n0::/\n"},
                    {"/cg/cpu/cpu.cfs_quota_us", "-1\n"},
                    {"/cg/cpu/cpu.cfs_period_us", "100000\n"},
                    {"/cg/cpu/inner/cpu.cfs_quota_us", "150000\n"},
                    {"/cg/cpu/inner/cpu.cfs_period_us", "50000\n"}});
  EXPECT_EQ(limits.cpus, 3);
  EXPECT_FALSE(limits.memory_bytes);
}

TEST(host_resources, sizes_the_device_by_the_quota_and_the_affinity_mask) {
  EXPECT_FALSE(limits_given({}).cpus);
  const core_set all = available_cores({});
  EXPECT_EQ(all.units, all.cpus.size());
  EXPECT_EQ(available_cores({.cpus = 0.2}).units, 1);
  EXPECT_EQ(available_cores({.cpus = 1.2}).units, std::min(all.units, 2U));
  EXPECT_EQ(available_cores({.cpus = 1e6}), all);
  EXPECT_EQ(available_memory_bytes({.memory_bytes = 4096}), 4096);

  keep_thread_to({all.cpus.back()});
  EXPECT_EQ(available_cores({}), (core_set{{all.cpus.back()}, 1}));
  keep_thread_to(all.cpus);
}

discovery discover_at_level(const char* level) {
  setenv("FALX_HOST_LEVEL", level, 1);
  discovery found = host::discover();
  unsetenv("FALX_HOST_LEVEL");
  return found;
}

TEST(host_discovery, caps_the_level_and_names_a_level_that_is_misspelt) {
  const auto level_of = [](const char* setting) {
    return discover_at_level(setting).devices.at(0).at(0)->description().level;
  };
  EXPECT_EQ(level_of(" Baseline\n"), 1);
#ifdef __aarch64__
  EXPECT_EQ(level_of("NEON"), 2);
  EXPECT_EQ(level_of(""), 2);
  EXPECT_EQ(discover_at_level("avx2").description.problems.at(0).remedy, "set it to baseline or neon, or unset it");
#else
  EXPECT_EQ(level_of("AVX2"), std::min(level_of(""), 3U));
  EXPECT_EQ(level_of("avx512"), level_of(""));
  EXPECT_EQ(discover_at_level("neon").description.problems.at(0).remedy,
            "set it to baseline, avx2 or avx512, or unset it");
#endif

  const discovery refused = discover_at_level("avx3");
  EXPECT_TRUE(refused.devices.empty());
  EXPECT_EQ(refused.description.problems.at(0).what, "FALX_HOST_LEVEL is \"avx3\", which is no level");
}

TEST(host_discovery, names_an_arm_core_from_its_register) {
  EXPECT_EQ(host::arm_model(0x410fd4f0).name, "Arm Neoverse V2");
  EXPECT_EQ(host::arm_model(0x410fd4f0).vendor, "Arm");
  EXPECT_EQ(host::arm_model(0x461f0010).name, "Fujitsu A64FX");
  EXPECT_EQ(host::arm_model(0x611f0220).name, "Apple AArch64 core 0x022");
  EXPECT_EQ(host::arm_model(0).name, "AArch64 processor");
  EXPECT_EQ(host::arm_model(0).level, falx::image::host_level::neon);
}

/// Two sockets of two cores of two threads, numbered as Linux does: a core's threads are 4 apart.
topology locate_on_two_sockets(const cpu_list& cpus) {
  setenv("HWLOC_SYNTHETIC", "pack:2 [numa] l3:1 l2:2 core:1 pu:2(indexes=0,4,1,5,2,6,3,7)", 1);
  topology layout = locate(cpus);
  unsetenv("HWLOC_SYNTHETIC");
  return layout;
}

std::vector<core_set> split(const core_set& cores, const partition& request) {
  return split_cores(cores, locate_on_two_sockets(cores.cpus), request);
}

const cpu_list eight{0, 1, 2, 3, 4, 5, 6, 7};
using parts = std::vector<core_set>;
using scheme = partition::scheme;

TEST(host_partition, offers_only_the_domains_that_split_the_cores) {
  const auto domains = [](const core_set& cores) {
    return supported_partitions(cores, locate_on_two_sockets(cores.cpus)).domains;
  };
  EXPECT_EQ(domains({eight, 8}),
            (std::vector{affinity_domain::numa, affinity_domain::l3_cache, affinity_domain::l2_cache}));
  EXPECT_EQ(domains({{0, 1, 4}, 3}), std::vector{affinity_domain::l2_cache});
  EXPECT_EQ(domains({eight, 3}), (std::vector{affinity_domain::numa, affinity_domain::l3_cache}));
  EXPECT_EQ(supported_partitions({eight, 1}, {}).max_sub_devices, 0);
}

TEST(host_partition, splits_by_domain_within_the_mask_and_the_quota) {
  const partition by_numa{scheme::by_affinity_domain, {}, affinity_domain::numa};
  EXPECT_EQ(split({eight, 8}, by_numa), (parts{{{0, 4, 1, 5}, 4}, {{2, 6, 3, 7}, 4}}));
  EXPECT_EQ(split({{0, 1, 2, 4}, 4}, by_numa), (parts{{{0, 4, 1}, 3}, {{2}, 1}}));
  EXPECT_EQ(split({eight, 3}, by_numa), (parts{{{0, 4, 1, 5}, 1}, {{2, 6, 3, 7}, 2}}));
  EXPECT_THROW(split({{0, 1}, 2}, by_numa), sycl::exception);
}

TEST(host_partition, splits_equally_and_by_counts_keeping_neighbours_together) {
  EXPECT_EQ(split({eight, 8}, {scheme::equally, {3}}), (parts{{{0, 4, 1}, 3}, {{5, 2, 6}, 3}}));
  EXPECT_EQ(split({eight, 8}, {scheme::by_counts, {2, 1}}), (parts{{{0, 4}, 2}, {{1}, 1}}));
  EXPECT_EQ(split({eight, 2}, {scheme::equally, {1}}), (parts{{{0, 4, 1, 5}, 1}, {{2, 6, 3, 7}, 1}}));
  EXPECT_EQ(split_cores({{3, 9}, 2}, {}, {scheme::equally, {1}}), (parts{{{3}, 1}, {{9}, 1}}));
  for (const partition& bad : {partition{scheme::equally, {0}}, partition{scheme::equally, {9}},
                               partition{scheme::by_counts, {4, 5}}, partition{scheme::by_counts, {1, SIZE_MAX}}})
    EXPECT_THROW(split({eight, 8}, bad), sycl::exception);
}

TEST(host_topology, keeps_each_slot_to_a_numa_node) {
  const cpu_list cpus{0, 1, 2};
  EXPECT_EQ(slot_homes({cpus, 3}, locate_on_two_sockets(cpus)), (std::vector<cpu_list>{{0, 1}, {0, 1}, {2}}));
  EXPECT_EQ(slot_homes({cpus, 2}, locate_on_two_sockets(cpus)), (std::vector{cpus, cpus}));
  EXPECT_EQ(slot_homes({cpus, 3}, {}), (std::vector{cpus, cpus, cpus}));
}

} // namespace
} // namespace falx::backends::host
