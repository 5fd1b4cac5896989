#include "image/table.hpp"
#include "image/formula.hpp"
#include "image/patcher.hpp"
#include "image/ptx_abi.hpp"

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

/// The sample, with every kind of record that format 2 added.
table patched_sample() {
  table contents = sample();
  contents.modules = {"7.7 70 { wait", "7.8 75 { trigger const wait"};
  code& ptx = contents.kernels[0].codes[1];
  ptx.patch_sites = {{patch_kind::isa_version, 0, "7.8"},
                     {patch_kind::level, 4, "75"},
                     {patch_kind::launch_bounds, 7, "{"},
                     {patch_kind::grid_dependency_trigger, 9, "trigger"},
                     {patch_kind::launch_constant, 17, "const", {value_source::arguments, 24, 8}, "%rd1"},
                     {patch_kind::grid_dependency_wait, 23, "wait"}};
  ptx.alternatives = {{0, {{patch_kind::launch_bounds, 7, "{"}}, {{0, true}, {24, false}}}};
  return contents;
}

using operation = formula_step::operation;

/// The sample, with every kind of record that format 4 added. The formulas read the specialization constant.
table refined_sample() {
  table contents = patched_sample();
  contents.modules.emplace_back("machine code");
  code& ptx = contents.kernels[0].codes[1];
  const formula doubled{
      {operation::value, 0, {value_source::arguments, 34, 2}}, {operation::number, 2}, {operation::multiply}};
  ptx.patch_sites[3] = {patch_kind::stable_argument, 9, "trigger", {}, "%rs1", {{doubled[0]}, 16}};
  ptx.patch_sites[4] = {patch_kind::division, 17, "const", {}, "%r1", {doubled, 32, "%r2", true, true}};
  ptx.machine_code = ptx.alternatives[0].machine_code = 2;
  return contents;
}

/// The stored tables were written by earlier releases. They never change: programs built then must still run.
std::string released_bytes(const std::string& name = "format_1.bin") {
  std::ifstream file(SAMPLES "/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(image_table, format_1_opens_whole) {
  const std::string bytes = released_bytes();
  const auto tables = decode(bytes);
  ASSERT_EQ(tables.size(), 1U);
  EXPECT_EQ(encode(tables[0]), encode(sample()));
  EXPECT_EQ(tables[0].kernels.at(0).codes.at(1).isa_version, 78U);
}

TEST(image_table, format_2_opens_whole) {
  const std::string bytes = released_bytes("format_2.bin");
  EXPECT_EQ(encode(decode(bytes).at(0)), encode(patched_sample()));
}

// It is the second release's table for three kernels, built for sm_90. The last has two specialization constants.
TEST(image_table, format_3_opens_whole) {
  const std::string bytes = released_bytes("format_3.bin");
  const table read = decode(bytes).at(0);
  ASSERT_EQ(read.kernels.size(), 3U);
  for (const kernel& each : read.kernels) {
    const code& ptx = each.codes.at(0);
    EXPECT_TRUE(each.has_captures);
    EXPECT_EQ(ptx.level, 90U);
    EXPECT_THAT(std::string(read.modules.at(ptx.index)), HasSubstr(".entry " + ptx.symbol));
    EXPECT_FALSE(ptx.machine_code || ptx_flags::decode(ptx.flags).has_pinned_results);
  }
  EXPECT_EQ(constant_layout(read.kernels[2]).bytes, 12U + (read.kernels[2].bindings.at(0).bytes == 4 ? 4 : 0));
}

// It is the third release's table for a kernel that divides by an argument, built for sm_90 without machine code.
TEST(image_table, format_4_opens_whole) {
  const std::string bytes = released_bytes("format_4.bin");
  const code ptx = decode(bytes).at(0).kernels.at(0).codes.at(0);
  EXPECT_TRUE(ptx_flags::decode(ptx.flags).has_pinned_results);
  const auto division = std::ranges::find(ptx.patch_sites, patch_kind::division, &patch_site::kind);
  ASSERT_NE(division, ptx.patch_sites.end());
  EXPECT_EQ(evaluate(division->computed.formula, [](const launch_value&) { return 7; }), 7U);
}

TEST(image_table, formulas_and_machine_code_are_stored_whole) {
  const std::string bytes = encode(refined_sample());
  const code ptx = decode(bytes).at(0).kernels.at(0).codes.at(1);
  EXPECT_EQ(ptx.machine_code, 2U);
  EXPECT_EQ(ptx.alternatives.at(0).machine_code, 2U);
  EXPECT_THAT(ptx.patch_sites.at(3).computed, FieldsAre(SizeIs(1), 16, "", false, false));
  EXPECT_THAT(ptx.patch_sites.at(4).computed, FieldsAre(SizeIs(3), 32, "%r2", true, true));
  EXPECT_EQ(evaluate(ptx.patch_sites[4].computed.formula, [](const launch_value& read) { return read.offset; }), 68U);
}

TEST(image_table, a_damaged_formula_or_missing_machine_code_is_refused) {
  const std::pair<const char*, void (*)(code&)> faults[] = {
      {"malformed", [](code& c) { c.patch_sites[4].computed.formula.pop_back(); }},
      {"malformed", [](code& c) { c.patch_sites[3].computed.formula = {{operation::add}}; }},
      {"malformed", [](code& c) { c.patch_sites[4].computed.formula[2].does = operation{99}; }},
      {"out of range", [](code& c) { c.patch_sites[3].computed.formula[0].value.offset = 35; }},
      {"out of range", [](code& c) { c.patch_sites[3].computed.formula[0].value.bytes = 0; }},
      {"no register", [](code& c) { c.patch_sites[3].computed.bits = 0; }},
      {"no dividend", [](code& c) { c.patch_sites[4].computed.dividend = ""; }},
      {"kind of launch", [](code& c) { c.threads = item_threads{3}; }},
      {"machine code", [](code& c) { c.machine_code = 3; }},
      {"machine code", [](code& c) { c.alternatives[0].machine_code = 3; }}};
  for (const auto& [words, damage] : faults) {
    table wrong = refined_sample();
    damage(wrong.kernels[0].codes[1]);
    EXPECT_THAT([&] { decode(encode(wrong)); }, ThrowsMessage<format_error>(HasSubstr(words)));
  }
}

TEST(formula, computes_as_ptx_does_and_gives_nothing_where_that_is_undefined) {
  const auto of = [](std::int64_t a, operation does, std::int64_t b) {
    return evaluate({{operation::number, static_cast<std::uint64_t>(a)},
                     {operation::number, static_cast<std::uint64_t>(b)},
                     {does}},
                    {});
  };
  EXPECT_EQ(of(0x1ff, operation::sign_extend, 8), UINT64_MAX);
  EXPECT_EQ(of(-1, operation::zero_extend, 16), 0xffffU);
  EXPECT_EQ(of(1, operation::shift_left, 64), 0U);
  EXPECT_EQ(of(-8, operation::shift_right_signed, 200), UINT64_MAX);
  EXPECT_EQ(of(-7, operation::divide_signed, -2), 3U);
  EXPECT_EQ(of(-1, operation::minimum_unsigned, 2), 2U);
  EXPECT_EQ(of(-1, operation::maximum_signed, 2), 2U);
  EXPECT_EQ(of(7, operation::divide_unsigned, 0), std::nullopt);
  EXPECT_EQ(of(INT64_MIN, operation::divide_signed, -1), std::nullopt);
  EXPECT_EQ(evaluate({{operation::value}}, [](const launch_value&) { return std::nullopt; }), std::nullopt);
}

TEST(image_table, architectures_and_the_kind_of_body_are_stored) {
  table contents = sample();
  contents.kernels[0].has_captures = true;
  contents.kernels[0].codes[1].architectures = {3, 9};
  const std::string bytes = encode(contents);
  const kernel read = decode(bytes).at(0).kernels.at(0);
  EXPECT_TRUE(read.has_captures && !read.walks_range);
  EXPECT_EQ(read.codes.at(0).architectures, architecture_range{});
  EXPECT_THAT(read.codes.at(1).architectures, FieldsAre(3, 9));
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
  const std::string whole = encode(patched_sample());
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_THROW(decode(whole.substr(0, size)), format_error) << size;
  for (std::size_t position = 0; position + 8 < whole.find("7.7 70"); ++position) {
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

TEST(image_table, patch_sites_and_alternatives_are_stored_whole) {
  const std::string bytes = encode(patched_sample());
  const table read = decode(bytes).at(0);
  const code& ptx = read.kernels.at(0).codes.at(1);
  ASSERT_EQ(ptx.patch_sites.size(), 6U);
  EXPECT_THAT(ptx.patch_sites[4], FieldsAre(patch_kind::launch_constant, 17, "const",
                                            FieldsAre(value_source::arguments, 24, 8), "%rd1", _));
  EXPECT_THAT(
      ptx.alternatives,
      ElementsAre(FieldsAre(0, SizeIs(1), ElementsAre(FieldsAre(0, true), FieldsAre(24, false)), std::nullopt)));
}

TEST(image_table, a_record_that_does_not_fit_its_module_or_its_kernel_is_refused) {
  const std::pair<const char*, void (*)(code&)> faults[] = {
      {"placeholder", [](code& c) { c.patch_sites[3].placeholder = "trigged"; }},
      {"placeholder", [](code& c) { c.patch_sites[3].placeholder = ""; }},
      {"placeholder", [](code& c) { c.alternatives[0].patch_sites[0].offset = 8; }},
      {"outside", [](code& c) { c.patch_sites[5].offset = UINT32_MAX; }},
      {"overlap", [](code& c) { c.patch_sites[3].placeholder = "trigger c"; }},
      {"out of order", [](code& c) { std::swap(c.patch_sites[0], c.patch_sites[1]); }},
      {"unknown", [](code& c) { c.patch_sites[3].kind = patch_kind{99}; }},
      {"launch constant", [](code& c) { c.patch_sites[4].value.offset = 25; }},
      {"launch constant", [](code& c) { c.patch_sites[4].value.bytes = 2; }},
      {"launch constant", [](code& c) { c.patch_sites[4].value.source = value_source::group_size; }},
      {"launch constant", [](code& c) { c.patch_sites[4].value.source = value_source{3}; }},
      {"no register", [](code& c) { c.patch_sites[4].destination = ""; }},
      {"several sites", [](code& c) { c.patch_sites[3].kind = patch_kind::launch_bounds; }},
      {"incomplete", [](code& c) { c.patch_sites[3].kind = patch_kind::block_start; }},
      {"incomplete", [](code& c) { c.patch_sites[3].kind = patch_kind::block_index; }},
      {"cannot be raised", [](code& c) { c.patch_sites.erase(c.patch_sites.begin()); }},
      {"missing", [](code& c) { c.alternatives[0].index = 2; }},
      {"noalias pointer", [](code& c) { c.alternatives[0].noalias_pointers[1].offset = 25; }},
      {"CPU code", [](code& c) { c.target = target::host, c.index = 0; }}};
  for (const auto& [words, damage] : faults) {
    table wrong = patched_sample();
    damage(wrong.kernels[0].codes[1]);
    EXPECT_THAT([&] { decode(encode(wrong)); }, ThrowsMessage<format_error>(HasSubstr(words)));
  }
}

TEST(patcher, replaces_each_site_and_nothing_else) {
  const patch_site sites[] = {{patch_kind::level, 0, "a"}, {patch_kind::level, 4, "ab"}, {patch_kind::level, 6, "c"}};
  const auto bracket = [](const patch_site& site) { return '<' + site.placeholder + '>'; };
  EXPECT_EQ(apply_patches("ab, abc.", sites, bracket), "<a>b, <ab><c>.");
  EXPECT_THROW(apply_patches("ab, abd.", sites, bracket), format_error);
  EXPECT_THROW(apply_patches("ab, ab", sites, bracket), format_error);
}

// format_1_ptx.bin is the first release's table for tests/cuda/patched_kernels.cpp, built with -O2 for PTX.

TEST(format_1, every_comment_becomes_a_record) {
  const std::string bytes = released_bytes("format_1_ptx.bin");
  const table read = decode(bytes).at(0);
  std::string patched;
  std::size_t alternatives = 0;
  const auto describe = [](const patch_site& site) {
    return '<' + std::to_string(static_cast<int>(site.kind)) + '>' + site.destination;
  };
  for (const kernel& each : read.kernels)
    for (const code& built : each.codes) {
      if (built.target != target::ptx) continue;
      EXPECT_TRUE(ptx_flags::decode(built.flags).has_line_numbers);
      const std::string plain = apply_patches(read.modules[built.index], built.patch_sites, describe);
      EXPECT_THAT(plain, AllOf(HasSubstr("\n.version <4>\n.target sm_<5>\n"), Not(HasSubstr("// falx-"))));
      EXPECT_EQ(plain.find("\n<1>\n") != std::string::npos, each.kind == kernel_kind::nd_range);
      EXPECT_EQ(ptx_flags::decode(built.flags).declares_group_size, each.required_group_size[0] != 0);
      EXPECT_EQ(plain.find('\0'), std::string::npos);
      patched += plain;
      for (const alternative& other : built.alternatives) {
        std::string first_line = "// falx-apart";
        for (const auto [offset, written] : other.noalias_pointers)
          first_line += (written ? " w" : " r") + std::to_string(offset);
        const std::string second = apply_patches(read.modules[other.index], other.patch_sites, describe);
        EXPECT_THAT(second, StartsWith(first_line + '\n'));
        EXPECT_THAT(second.substr(first_line.size()), Not(HasSubstr("// falx-")));
        ++alternatives;
      }
      for (const auto& [kind, offset, placeholder, value, destination, computed] : built.patch_sites)
        if (kind == patch_kind::launch_constant)
          EXPECT_EQ(placeholder, "// falx-steady " + std::to_string(static_cast<int>(value.source)) + ' ' +
                                     std::to_string(value.offset) + ' ' + std::to_string(value.bytes) + ' ' +
                                     destination);
    }
  EXPECT_THAT(patched, AllOf(HasSubstr("%ntid.x; <0>%r"), HasSubstr("\t<2>\n"), HasSubstr("\t<3>\n")));
  EXPECT_GT(alternatives, 0U);
}

TEST(format_1, a_comment_that_cannot_be_read_is_refused) {
  const std::string whole = released_bytes("format_1_ptx.bin");
  for (const auto& [good, bad] : {std::pair<std::string, std::string>{"falx-steady 2", "falx-steady 3"},
                                  {"falx-steady 2", "falx-steady x"},
                                  {"steady 2 0 4", "steady 2 0 2"},
                                  {"falx-await", "falx-awake"},
                                  {"falx-apart ", "falx-apartx"},
                                  {".target sm_", ".target xx_"}}) {
    const std::string damaged = std::string(whole).replace(whole.find(good), good.size(), bad);
    EXPECT_THROW(decode(damaged), format_error) << bad;
  }
}

TEST(format_1, may_share_a_section_with_the_current_format) {
  const std::string old = released_bytes("format_1_ptx.bin");
  const std::string section = old + encode(patched_sample()) + old;
  const auto tables = decode(section);
  ASSERT_EQ(tables.size(), 3U);
  EXPECT_EQ(encode(tables[1]), encode(patched_sample()));
  EXPECT_EQ(encode(tables[2]), encode(tables[0]));
}

} // namespace
