#include "image/table.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

namespace {

using namespace falx::image;
using namespace testing;

table sample() {
  kernel blur{
      .name = "blur",
      .kind = kernel_kind::nd_range,
      .dimensions = 2,
      .slot = 1,
      .name_key = 2,
      .argument_bytes = 32,
      .argument_alignment = 8,
      .aspects = bit(sycl::aspect::fp64),
      .required_group_size = {16, 4, 1},
      .required_sub_group_size = 32,
      .bindings = {{.variable = 0, .offset = 24, .bytes = 4, .constant = true}},
      .codes = {{target::host, 1, 0, 0, "blur_cpu", 32, 128, 8, 0}, {target::ptx, 75, 78, 1, "blur", 32, 64, 0, 5}},
      .omissions = {{target::spirv, "it is odd"}}};
  return {.kernels = {blur}, .modules = {"abc", "// PTX"}, .address_count = 3, .function_count = 1};
}

/// Written by the first release. It never changes: programs built then must still run.
std::string released_bytes() {
  std::ifstream file(FORMAT_1_SAMPLE, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(image_table, format_1_opens_whole) {
  const std::string bytes = released_bytes();
  const auto tables = decode(bytes);
  ASSERT_EQ(tables.size(), 1U);
  EXPECT_EQ(encode(tables[0]), encode(sample()));
  EXPECT_EQ(tables[0].kernels.at(0).codes.at(1).isa_version, 78U);
}

TEST(image_table, a_section_holds_the_tables_of_many_objects) {
  const std::string section = encode(sample()) + std::string(5, '\0') + encode({});
  const auto tables = decode(section);
  ASSERT_EQ(tables.size(), 2U);
  EXPECT_THAT(tables[0].modules, ElementsAre("abc", "// PTX"));
  EXPECT_EQ((tables[0].modules[1].data() - section.data()) % 8, 0);
  EXPECT_THAT(tables[1].kernels, IsEmpty());
}

TEST(image_table, a_newer_format_asks_for_a_newer_falx) {
  std::string bytes = encode(sample());
  bytes[8] = format_version + 1;
  EXPECT_THAT([&] { decode(bytes); }, ThrowsMessage<format_error>(HasSubstr("newer")));
}

TEST(image_table, every_cut_and_every_damaged_record_byte_is_refused) {
  const std::string whole = encode(sample());
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_THROW(decode(whole.substr(0, size)), format_error) << size;
  for (std::size_t position = 0; position + 8 < whole.find("abc"); ++position) {
    std::string damaged = whole;
    damaged[position] ^= 0x40;
    EXPECT_THROW(decode(damaged), format_error) << position;
  }
}

TEST(image_table, an_index_out_of_range_is_refused) {
  table wrong = sample();
  wrong.modules.pop_back();
  EXPECT_THAT([&] { decode(encode(wrong)); }, ThrowsMessage<format_error>(HasSubstr("damaged")));
}

} // namespace
