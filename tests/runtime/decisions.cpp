// The runtime's decisions about buffers, streams and copies, on plain data. task_engine.cpp has the scheduler's.

#include "runtime/decisions/access_map.hpp"
#include "runtime/decisions/copy_plan.hpp"
#include "runtime/decisions/stream_choice.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>
#include <set>

namespace falx::detail {
namespace {

using map = access_map<int>;

std::set<int> conflicts(map& accesses, byte_range range, unsigned place, bool writes) {
  std::set<int> found;
  accesses.conflicts(range, place, writes, [&](int task) { found.insert(task); });
  return found;
}

void read(map& accesses, byte_range range, int task) {
  for (map::part& part : accesses.parts_of(range)) part.readers.add(task, [](std::vector<int>&) {});
}

TEST(access_map, a_reader_follows_the_writer_and_a_writer_follows_both) {
  map accesses(100);
  accesses.add_writer({0, 100}, 0, 1);
  read(accesses, {0, 100}, 2);
  EXPECT_EQ(conflicts(accesses, {0, 100}, 0, false), (std::set{1}));
  EXPECT_EQ(conflicts(accesses, {0, 100}, 0, true), (std::set{1, 2}));
}

TEST(access_map, parts_that_do_not_overlap_are_independent_until_a_write_joins_them) {
  map accesses(100);
  accesses.add_writer({0, 40}, 0, 1);
  accesses.add_writer({40, 100}, 0, 2);
  read(accesses, {30, 50}, 3);
  EXPECT_EQ(conflicts(accesses, {0, 30}, 0, true), (std::set{1}));
  EXPECT_EQ(conflicts(accesses, {49, 51}, 0, true), (std::set{2, 3}));
  EXPECT_TRUE(conflicts(accesses, {40, 40}, 0, true).empty());
  accesses.add_writer({0, 100}, 0, 4);
  EXPECT_EQ(accesses.part_count(), 1U);
}

TEST(access_map, a_reader_follows_only_the_copy_to_its_own_place) {
  map accesses(8);
  accesses.add_writer({0, 8}, 0, 1);
  accesses.parts_of({0, 8}).front().copies.push_back({1, 2});
  EXPECT_EQ(conflicts(accesses, {0, 8}, 1, false), (std::set{2}));
  EXPECT_EQ(conflicts(accesses, {0, 8}, 0, true), (std::set{1, 2}));
  accesses.add_writer({0, 8}, 0, 3);
  EXPECT_EQ(accesses.parts_of({0, 8}).front().copy_at(1), nullptr);
}

TEST(access_map, neighbours_merge_only_where_their_histories_are_the_same) {
  map accesses(40);
  for (std::size_t at = 40; at != 0; at -= 10) accesses.add_writer({at - 10, at}, 0, 1);
  read(accesses, {20, 30}, 2);
  accesses.merge_equal({0, 40});
  EXPECT_EQ(accesses.part_count(), 3U);
  EXPECT_EQ(accesses.parts_of({0, 40}).front().range, (byte_range{0, 20}));
  EXPECT_EQ(conflicts(accesses, {0, 20}, 0, true), (std::set{1}));
  EXPECT_EQ(conflicts(accesses, {29, 31}, 0, true), (std::set{1, 2}));
}

TEST(access_map, pruning_takes_linear_time_even_when_it_removes_nothing) {
  map accesses(8);
  std::size_t examined = 0;
  for (int task = 1; task <= 10000; ++task)
    accesses.parts_of({0, 8}).front().readers.add(task, [&](std::vector<int>& readers) { examined += readers.size(); });
  EXPECT_LT(examined, 20000U);
}

TEST(choose_stream, keeps_a_chain_together_and_spreads_the_rest) {
  constexpr stream_facts busy{false, false};
  constexpr stream_facts idle{true, false};
  constexpr stream_facts chained{false, true};
  EXPECT_EQ(choose_stream({}, 4, 0), 0U);
  EXPECT_EQ(choose_stream(std::array{idle, busy, chained}, 4, 0), 2U);
  EXPECT_EQ(choose_stream(std::array{busy, idle}, 4, 0), 1U);
  EXPECT_EQ(choose_stream(std::array{busy, busy}, 4, 0), 2U);
  EXPECT_EQ(choose_stream(std::array{busy, busy}, 2, 7), 1U);
}

TEST(choose_stream, avoids_a_stream_that_another_thread_is_giving_a_command) {
  constexpr stream_facts busy{};
  constexpr stream_facts occupied{.occupied = true};
  EXPECT_EQ(choose_stream(std::array{busy, occupied}, 2, 1), 0U);
  EXPECT_EQ(choose_stream(std::array{occupied, occupied}, 2, 1), 1U);
}

std::vector<char*> bytes_of(const memory_layout& box) {
  std::vector<char*> addresses;
  for (std::size_t slice = 0; slice < box.slices; ++slice)
    for (std::size_t row = 0; row < box.rows; ++row)
      for (std::size_t byte = 0; byte < box.row_bytes; ++byte)
        addresses.push_back(box.first + slice * box.slice_pitch + row * box.row_pitch + byte);
  return addresses;
}

void perform(const backends::transfer& part) {
  const auto side = [&](const void* first, const std::array<std::uint64_t, 2>& pitch) {
    return bytes_of({rows_at(first, 0).first, part.extent[0], part.extent[1], part.extent[2], pitch[0], pitch[1]});
  };
  const auto to = side(part.destination, part.destination_pitch);
  const auto from = side(part.source, part.source_pitch);
  for (std::size_t i = 0; i < to.size(); ++i) *to[i] = *from[i];
}

TEST(plan_copy, matches_a_copy_byte_by_byte_for_random_shapes) {
  std::mt19937 random(1);
  const auto box_in = [&](std::vector<char>& memory) {
    memory_layout box{memory.data(), 1 + random() % 4, 1 + random() % 3, 1 + random() % 3};
    box.row_pitch = box.row_bytes + random() % 2;
    box.slice_pitch = box.row_pitch * (box.rows + random() % 2);
    return box;
  };
  std::vector<char> source(64);
  std::iota(source.begin(), source.end(), 1);
  for (int round = 0; round < 5000; ++round) {
    std::vector<char> actual(64);
    const memory_layout to = box_in(actual);
    const memory_layout from = box_in(source);
    if (to.bytes() < from.bytes()) continue;
    std::vector<char> expected(64);
    const auto targets = bytes_of(to);
    const auto origins = bytes_of(from);
    for (std::size_t i = 0; i < origins.size(); ++i) expected[targets[i] - actual.data()] = *origins[i];
    plan_copy(to, from, perform);
    ASSERT_EQ(actual, expected) << "round " << round;
  }
}

TEST(plan_copy, needs_one_transfer_between_a_box_and_a_line) {
  char memory[256];
  int transfers = 0;
  plan_copy(rows_at(memory, 24), {memory + 64, 4, 3, 2, 8, 40}, [&](const backends::transfer&) { ++transfers; });
  EXPECT_EQ(transfers, 1);
}

} // namespace
} // namespace falx::detail
