// sycl::stream and printf.

#include "support/device_test.hpp"

#include <cstdio>
#include <set>
#include <sstream>
#include <string>

namespace {

using testing::internal::CaptureStderr;
using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStderr;
using testing::internal::GetCapturedStdout;

/// What has been printed by the time that the command group's event completes.
template <typename Group> std::string output_of(sycl::queue& q, Group group) {
  CaptureStdout();
  q.submit(group).wait();
  return GetCapturedStdout();
}

DEVICE_TEST(stream, prints_each_kind_of_operand) {
  const std::string text = output_of(q, [](sycl::handler& cgh) {
    const sycl::stream out(1024, 256, cgh);
    cgh.single_task([=] {
      out << "more than eight letters " << 'c' << ' ' << true << ' ' << -7 << ' ' << UINT64_MAX << ' ' << 2.5F
          << sycl::endl;
      out << sycl::int3(1, -2, 3) << ' ' << sycl::id(4, 5) << ' ' << sycl::range(6) << sycl::endl;
      out << sycl::hex << sycl::showbase << 255 << ' ' << -1 << sycl::dec << sycl::showpos << ' ' << 1 << sycl::endl;
      out << sycl::noshowpos << sycl::fixed << sycl::setprecision(2) << sycl::setw(7) << 3.14159F << sycl::scientific
          << ' ' << 1500.0F;
    });
  });
  EXPECT_EQ(text, "more than eight letters c true -7 18446744073709551615 2.5\n"
                  "1, -2, 3 {4, 5} {6}\n"
                  "0xff 0xffffffff +1\n"
                  "   3.14 1.50e+03");
}

/// Expects one whole line from each work-item of a range of 8 by 16, in any order.
void expect_each_item_once(const std::string& output) {
  std::istringstream text(output);
  std::multiset<std::string> lines, expected;
  for (std::string line; std::getline(text, line);) lines.insert(line);
  for (int i = 0; i != 128; ++i) expected.insert("item " + std::to_string(i) + " is in row " + std::to_string(i / 16));
  EXPECT_EQ(lines, expected);
}

DEVICE_TEST(stream, never_mixes_the_lines_of_work_items) {
  expect_each_item_once(output_of(q, [](sycl::handler& cgh) {
    const sycl::stream out(8192, 64, cgh);
    cgh.parallel_for(sycl::nd_range<2>({8, 16}, {4, 8}), [=](sycl::nd_item<2> item) {
      out << "item " << item.get_global_linear_id();
      sycl::group_barrier(item.get_group());
      out << " is in row " << item.get_global_id(0) << sycl::endl;
    });
  }));
  expect_each_item_once(output_of(q, [](sycl::handler& cgh) {
    const sycl::stream out(8192, 64, cgh);
    cgh.parallel_for_work_group(sycl::range(2, 2), sycl::range(4, 8), [=](sycl::group<2> group) {
      group.parallel_for_work_item([&](sycl::h_item<2> item) {
        out << "item " << item.get_global().get_linear_id() << " is in row " << item.get_global_id(0) << sycl::endl;
      });
    });
  }));
}

DEVICE_TEST(stream, says_so_when_it_overflows) {
  CaptureStderr();
  const std::string text = output_of(q, [](sycl::handler& cgh) {
    const sycl::stream out(100, 100, cgh);
    cgh.parallel_for(10000, [=](sycl::id<1>) { out << 'x'; });
  });
  EXPECT_NE(GetCapturedStderr().find("totalBufferSize"), std::string::npos);
  EXPECT_GE(text.size(), 100U);
  EXPECT_EQ(text, std::string(text.size(), 'x'));
}

DEVICE_TEST(printf, formats_as_c_does) {
  const std::string text = output_of(q, [](sycl::handler& cgh) {
    cgh.single_task([seven = 7] {
      sycl::ext::oneapi::experimental::printf("%d %5.2f %s %lu%%\n", -seven, seven / 2.0F, "text", 1UL << (seven * 5));
      std::printf("no operands\n");
      std::printf("%c%#x\n", 'a', seven * 4);
    });
  });
  EXPECT_EQ(text, "-7  3.50 text 34359738368%\nno operands\na0x1c\n");
}

} // namespace
