#include "workspace.hpp"

#include <algorithm>
#include <random>
#include <sstream>

namespace falx::fuzz {
namespace {

constexpr std::size_t guard_bytes = 1024;
constexpr std::size_t input_bytes = 64 << 10;

/// Runs of random, small, equal, rising and extreme words, so that neighbours sometimes agree and sometimes do not.
const std::vector<u32>& pattern() {
  static const std::vector<u32> words = [] {
    constexpr u32 extremes[] = {0, 1, ~0U, 0x80000000, 0x7fffffff, 0x7f800000, 0x3f800000, 0xffff, 0x00800000, 255};
    std::mt19937 random;
    std::vector<u32> made;
    while (made.size() < input_bytes) {
      const u32 kind = random() % 8;
      const u32 base = random();
      for (u32 step = 0, length = 1 + random() % 48; step < length; ++step) {
        const u32 any = random();
        const u32 choices[] = {any % 16, base, base % 512 + step, extremes[any % std::size(extremes)]};
        made.push_back(kind < std::size(choices) ? choices[kind] : any);
      }
    }
    return made;
  }();
  return words;
}

void fill_from_pattern(std::vector<u8>& data, std::size_t first_word) {
  const std::span<const u32> source = std::span(pattern()).subspan(first_word % (pattern().size() / 2));
  for (std::size_t done = 0; done < data.size(); done += source.size_bytes())
    std::memcpy(&data[done], source.data(), std::min(source.size_bytes(), data.size() - done));
}

/// The generator relies on the order of these: a small integer, the last of the exact integers, a huge negative number,
/// and a fraction.
void set_start_values(common_cells& cells) {
  for (std::size_t index = 0; index < std::size(cells.of_float); ++index) {
    cells.of_float[index] = std::array{3.0F, 0x1p24F, -3e38F, 0.1F}[index % 4];
    cells.of_double[index] = std::array{3.0, 0x1p53, -1.5e308, 0.1}[index % 4];
  }
  cells.lock = 0;
  cells.tickets = 0;
  cells.sub_group_width = 1;
}

template <typename T> T element(const std::vector<u8>& data, std::size_t offset) {
  return read<T, sizeof(T)>(&data[offset]);
}

bool is_near(double got, double wanted, double tolerance) {
  return got == wanted || (std::isnan(got) && std::isnan(wanted)) ||
         (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted)));
}

} // namespace

workspace::~workspace() {
  for (const buffer& each : m_buffers) sycl::free(each.device, m_queue);
}

void workspace::fill(std::size_t items, placement where, u64 seed) {
  m_items = items;
  m_placement = where;
  std::minstd_rand random(mix(fold(seed)));
  m_uniforms = {mix(random()), mix(random()), static_cast<u32>(random() % 64), static_cast<u32>(random() % 6)};
  const std::size_t chained = std::max(input_bytes, 64 * items);
  const std::size_t sizes[role_count] = {chained,     input_bytes,          chained,   chained,   128 * items,
                                         128 * items, sizeof(common_cells), 4 * items, 4 * items, 24 * items};
  for (int which = 0; which < role_count; ++which) {
    buffer& each = m_buffers[which];
    const std::size_t size = lead() + sizes[which] + guard_bytes;
    if (size > each.capacity) {
      sycl::free(each.device, m_queue);
      each.device = sycl::malloc_device<u8>(size, m_queue);
      each.capacity = size;
    }
    each.expected.resize(size);
    fill_from_pattern(each.expected, random());
    if (which == cells) set_start_values(*for_reference(0).cells);
    m_queue.memcpy(each.device, each.expected.data(), size);
  }
}

arguments workspace::arguments_for(bool device, unsigned step) {
  const auto at = [&](role which) -> void* {
    buffer& chosen = m_buffers[which];
    u8* start = device ? chosen.device : chosen.expected.data();
    return start == nullptr ? nullptr : start + lead();
  };
  const role source = step % 2 == 0 ? in : out;
  const role destination = step % 2 == 0 ? out : in;
  const bool distinct = m_placement == placement::distinct;
  return {.in = static_cast<u32*>(at(source)),
          .bytes = static_cast<u8*>(at(distinct ? bytes : source)),
          .out = at(destination),
          .again = at(distinct ? again : destination),
          .records = at(records),
          .shared = at(shared),
          .cells = static_cast<common_cells*>(at(cells)),
          .results = static_cast<u32*>(at(results)),
          .digests = static_cast<u32*>(at(digests)),
          .near = static_cast<double*>(at(near)),
          .u = {m_uniforms[0] + step, m_uniforms[1], m_uniforms[2], m_uniforms[3]},
          .zero = 0};
}

std::size_t workspace::fetch() {
  for (buffer& each : m_buffers) {
    each.fetched.resize(each.expected.size());
    m_queue.memcpy(each.fetched.data(), each.device, each.fetched.size());
  }
  m_queue.wait_and_throw();
  return element<u32>(m_buffers[cells].fetched, lead() + offsetof(common_cells, sub_group_width));
}

std::string workspace::difference_in(role which) const {
  constexpr const char* names[role_count] = {"in",     "bytes", "out",     "again",   "records",
                                             "shared", "cells", "results", "digests", "near"};
  const std::vector<u8>& got = m_buffers[which].fetched;
  const std::vector<u8>& wanted = m_buffers[which].expected;
  if (got == wanted) return {};
  std::ostringstream text;
  text.precision(17);
  u32 surplus = 0;
  for (std::size_t offset = 0; offset + 4 <= got.size(); offset += 4) {
    const u32 word = element<u32>(got, offset);
    const u32 right = element<u32>(wanted, offset);
    if (word == right) continue;
    const std::size_t place = offset - lead();
    if (which == digests && place / 4 < m_items) {
      surplus += word - right;
    } else if (which == near && place / 24 < m_items) {
      const auto real = element<double>(got, offset / 8 * 8);
      const auto exact = element<double>(wanted, offset / 8 * 8);
      if (is_near(real, exact, std::array{1e-13, 1e-5, 1e-2}[place / 8 % 3])) continue;
      text << "near[" << place / 8 << "] is " << real << ", not " << exact;
      return text.str();
    } else {
      text << "the word at byte " << static_cast<std::ptrdiff_t>(place) << " of `" << names[which] << "` is 0x"
           << std::hex << word << ", not 0x" << right;
      return text.str();
    }
  }
  return surplus == 0 ? "" : "atomics gave results that no order of them gives";
}

std::string workspace::difference() const {
  for (int which = 0; which < role_count; ++which)
    if (std::string found = difference_in(static_cast<role>(which)); !found.empty()) return found;
  return {};
}

} // namespace falx::fuzz
