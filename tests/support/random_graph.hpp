#pragma once

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <cstdlib>
#include <numeric>
#include <random>

namespace falx::test {

/// Submits random commands on overlapping parts of a few buffers, and checks them against a serial model.
class random_graph {
  using numbers = std::vector<unsigned>;
  using buffer = sycl::buffer<unsigned>;

public:
  random_graph(unsigned seed, std::vector<sycl::queue> queues, std::vector<sycl::queue> kernel_queues)
      : m_random(seed), m_queues(std::move(queues)), m_kernel_queues(std::move(kernel_queues)) {
    for (std::size_t i = 0; i < buffer_count; ++i) {
      numbers& model = m_models.emplace_back(2 * part_size);
      std::iota(model.begin(), model.end(), 0);
      m_buffers.emplace_back(model.begin(), model.end());
    }
  }

  void step() {
    const std::size_t first = pick(buffer_count);
    part to = pick_part(first);
    part from = pick_part((first + 1 + pick(buffer_count - 1)) % buffer_count);
    const auto kind = static_cast<action>(pick(6));
    const auto value = static_cast<unsigned>(m_random());
    if (kind == action::inspect) {
      ASSERT_EQ(contents(from.real), numbers(from.model, from.model + part_size));
      return;
    }
    auto& queues = kind == action::kernel || kind == action::other_kernel ? m_kernel_queues : m_queues;
    m_events.push_back(queues[pick(queues.size())].submit([&](sycl::handler& h) {
      if (!m_events.empty() && pick(4) == 0) h.depends_on(m_events[pick(m_events.size())]);
      record(h, kind, to.real, from.real, value);
    }));
    for (std::size_t i = 0; i < part_size; ++i)
      to.model[i] = kind == action::copy   ? from.model[i]
                    : kind == action::fill ? value
                                           : mix(to.model[i], from.model[i]);
  }

  void check() {
    for (std::size_t i = 0; i < buffer_count; ++i) EXPECT_EQ(contents(m_buffers[i]), m_models[i]);
  }

private:
  static constexpr std::size_t buffer_count = 4;
  static constexpr std::size_t part_size = 64;
  enum class action { kernel, other_kernel, host_task, copy, fill, inspect };

  struct part {
    buffer real;
    unsigned* model;
  };

  static numbers contents(buffer& source) {
    const sycl::host_accessor view(source, sycl::read_only);
    return {view.begin(), view.end()};
  }

  static unsigned mix(unsigned old, unsigned other) { return old * 31 + other + 1; }

  static void record(sycl::handler& h, action kind, buffer& to, buffer& from, unsigned value) {
    const sycl::accessor out(to, h);
    if (kind == action::fill) return h.fill(out, value);
    const sycl::accessor in(from, h, sycl::read_only);
    if (kind == action::copy) return h.copy(in, out);
    if (kind != action::host_task)
      return h.parallel_for(part_size, [=](sycl::id<1> i) { out[i] = mix(out[i], in[i]); });
    h.host_task([=] { std::transform(out.begin(), out.end(), in.begin(), out.begin(), mix); });
  }

  std::size_t pick(std::size_t count) { return m_random() % count; }

  part pick_part(std::size_t index) {
    const std::size_t start = pick(3) * part_size / 2;
    return {buffer(m_buffers[index], start, part_size), m_models[index].data() + start};
  }

  std::mt19937 m_random;
  std::vector<sycl::queue> m_queues;
  std::vector<sycl::queue> m_kernel_queues;
  std::vector<numbers> m_models;
  std::vector<buffer> m_buffers;
  std::vector<sycl::event> m_events;
};

/// Kernels go to `kernel_queues`, and all else to `queues`. FALX_TEST_GRAPHS says how many seeds to try.
inline void check_random_graphs(const std::vector<sycl::queue>& queues, const std::vector<sycl::queue>& kernel_queues) {
  const char* asked = std::getenv("FALX_TEST_GRAPHS");
  for (unsigned seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 20) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    random_graph graph(seed, queues, kernel_queues);
    for (int i = 0; i < 200; ++i) graph.step();
    graph.check();
  }
}

} // namespace falx::test
