// The parts of the falx tool, from the inside.

#include "cli/binding.hpp"
#include "cli/elf.hpp"
#include "cli/listing.hpp"
#include "cli/run.hpp"
#include "scene.hpp"

#include <gmock/gmock.h>

#include <sys/stat.h>

using namespace falx::cli;
using namespace falx::selection;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

namespace {

std::string refusal_of_machine(const std::string& text) {
  return refusal([&] { parse_machine(text, "m.json", falx::backends::registry()); });
}

std::string machine_with(const std::string& device) {
  return R"({"format": "falx-machine", "version": 1, "backends": [{"name": "cuda", "platforms": [{"devices": [)" +
         device + "]}]}]}";
}

} // namespace

TEST(machine_file, a_listing_saved_under_a_mask_gives_the_same_answers_for_every_setting) {
  scene masked({{"ONEAPI_DEVICE_SELECTOR", "cuda:1"}});
  const described_machine saved =
      parse_machine(listing_json(masked.server, masked.devices, masked.record()), "", falx::backends::registry());
  for (const selection_case& row : read_cases()) {
    if (row.expected == "errc::invalid") continue;
    scene original(row.variables, row.config_text), copy(row.variables, row.config_text);
    copy.server.data = saved;
    EXPECT_EQ(copy.record().text, original.record().text);
  }
}

TEST(machine_file, a_fault_is_named_with_its_place) {
  EXPECT_THAT(refusal_of_machine("{"), AllOf(HasSubstr("m.json"), HasSubstr("not JSON")));
  EXPECT_THAT(refusal_of_machine("[]"), HasSubstr("not a machine file"));
  EXPECT_THAT(refusal_of_machine(R"({"format": "falx-machine", "version": 2})"), HasSubstr("reads version 1"));
  EXPECT_THAT(refusal_of_machine(machine_with(R"({"name": "N"})")), HasSubstr("devices/0 lacks \"type\""));
  EXPECT_THAT(refusal_of_machine(machine_with(R"({"name": "N", "type": "gpu", "memory_bytes": -1})")),
              HasSubstr("devices/0/memory_bytes must be a whole number"));
  EXPECT_THAT(refusal_of_machine(machine_with(R"({"name": "N", "type": "gpu", "uuid": "a0"})")),
              HasSubstr("uuid must be"));
}

TEST(machine_file, control_characters_in_its_texts_become_spaces) {
  const auto machine = falx::cli::parse_machine(R"({"format": "falx-machine", "version": 1, "backends": [
      {"name": "cuda", "vendor_masks": ["a\u001b[2J\nb"]}]})",
                                                "", falx::backends::registry());
  EXPECT_EQ(machine.backends.at("cuda").vendor_masks.at(0), "a [2J b");
}

TEST(machine_file, a_long_text_is_cut_before_sub_devices_inherit_it) {
  std::string euros;
  for (int i = 0; i < 10000; ++i) euros += "\u20ac";
  std::string device = R"({"type": "gpu", "sub_devices": [{}])";
  for (const char* key : {"name", "vendor", "version", "driver_version", "unusable"})
    device += ", \"" + std::string(key) + "\": \"" + euros + "\"";
  const auto machine = parse_machine(machine_with(device + "}"), "", falx::backends::registry());
  const device_description& part = machine.backends.at("cuda").platforms.at(0).devices.at(0).parts.at(0);
  for (const std::string& text : {part.name, part.vendor, part.version, part.driver_version, part.unusable})
    EXPECT_EQ(text, euros.substr(0, 1023) + "...");
}

TEST(ls, marks_the_default_and_tells_what_hid_each_device) {
  scene s({}, "ONEAPI_DEVICE_SELECTOR=!cuda:0");
  s.server.data.backends["opencl"].problems = {{"a broken driver", "mend it"}};
  const std::string text = listing_text(s.devices, s.record(), false);
  EXPECT_THAT(text, ContainsRegex("cuda:1 +gpu +N1 +80.0 GiB +GPU-a1a1a1a1-[-a1]+ +0000:11:00.0 +- +\\* default"));
  EXPECT_THAT(text,
              ContainsRegex("cuda:0 +gpu +N0 +hidden: discarded by ONEAPI_DEVICE_SELECTOR=!cuda:0 \\(sycl.conf:1\\)"));
  EXPECT_THAT(text, AllOf(HasSubstr("same card as cuda:3"), HasSubstr("remedy: mend it"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(listing_text(s.devices, s.record(), true), HasSubstr("\x1b["));
}

TEST(run, rewrites_the_masks_in_the_numbers_that_the_command_will_see) {
  scene s({{"ONEAPI_DEVICE_SELECTOR", "cuda:3;opencl:2"}});
  EXPECT_THAT(variables_for(s.devices.visible(), s.devices),
              ElementsAre(Pair("CUDA_VISIBLE_DEVICES", "GPU-a3a3a3a3-a3a3-a3a3-a3a3-a3a3a3a3a3a3"),
                          Pair("FALX_DEVICE", "cuda:0,opencl:2"), Pair("ONEAPI_DEVICE_SELECTOR", "cuda:0;opencl:2")));
}

TEST(run, finds_the_cores_of_a_card_or_else_of_its_node) {
  const std::string sysfs = testing::TempDir() + "falx-sysfs-" + std::to_string(getpid());
  const auto write = [&](const std::string& file, const char* text) {
    const std::string path = sysfs + file;
    for (std::size_t end = sysfs.size(); end != path.npos; end = path.find('/', end + 1))
      mkdir(path.substr(0, end).c_str(), 0700);
    std::ofstream(path) << text;
  };
  write("/bus/pci/devices/0000:10:00.0/local_cpulist", "0-2,8\n");
  write("/devices/system/node/node1/cpulist", "12-13\n");
  scene s({{"ONEAPI_DEVICE_SELECTOR", "cuda:0-2"}});
  s.server.cuda()[1].numa_node = 1;
  EXPECT_THAT(cores_near(s.devices.visible(), sysfs), ElementsAre(0, 1, 2, 8, 12, 13));
  output_of({"rm", "-r", sysfs}, {});
}

TEST(run, binds_a_process_once_and_leaves_a_bound_one_alone) {
  cpu_set_t before;
  sched_getaffinity(0, sizeof before, &before);
  std::vector<unsigned> cores;
  for (unsigned core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &before)) cores.push_back(core);
  const auto count = [] { return std::stoul(output_of({"nproc"}, {{"OMP_NUM_THREADS", ""}})); };

  bind_unless_bound({cores.back()});
  if (cores.size() < 2 || count() != 1) GTEST_SKIP() << "this process has one core, or is bound already";
  bind_unless_bound({cores.front()});
  EXPECT_EQ(static_cast<unsigned>(sched_getcpu()), cores.back());
  sched_setaffinity(0, sizeof before, &before);
}

TEST(elf, finds_a_section_and_refuses_a_file_that_is_cut_short) {
  const std::string file = read_small_file("/bin/true", "");
  EXPECT_THAT(std::string(elf_section(file, ".interp")), HasSubstr("ld-"));
  EXPECT_EQ(elf_section(file, ".inter"), "");
  for (const std::size_t size : {std::size_t{0}, std::size_t{20}, file.size() / 2, file.size() - 1})
    EXPECT_THROW(elf_section(file.substr(0, size), ".absent"), elf_error);
}
