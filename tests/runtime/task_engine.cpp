// The scheduler's state machine, on described dependencies and on a simulated machine.

#include "runtime/decisions/task_engine.hpp"

#include "runtime/decisions/stream_choice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

namespace falx::detail {
namespace {

using enum decision::step;
using enum dependency_facts::state;
using kind = task_facts::kind;
using dependencies = std::vector<dependency_facts>;

constexpr platform_id gpu = 1;
constexpr platform_id cpu = 2;

TEST(task_engine, issues_without_a_marker_behind_a_dependency_in_the_same_stream) {
  task_engine engine({kind::device, gpu});
  const dependencies earlier{{finished}, {in_stream, gpu, 7}};
  EXPECT_EQ(engine.decide(earlier), decision{decision::step::choose_stream});
  engine.chose_stream(7);
  EXPECT_EQ(engine.decide(earlier), decision{issue});
}

TEST(task_engine, has_the_driver_follow_each_unfinished_dependency_in_another_stream) {
  task_engine engine({kind::device, gpu});
  const dependencies earlier{{in_stream, gpu, 1}, {finished}, {in_stream, gpu, 7}, {in_stream, gpu, 2}};
  engine.chose_stream(7);
  for (const std::size_t index : {0, 3}) {
    EXPECT_EQ(engine.decide(earlier), (decision{follow, index}));
    engine.followed();
  }
  EXPECT_EQ(engine.decide(earlier), decision{issue});
}

TEST(task_engine, waits_on_the_host_for_a_host_task_and_for_another_platform) {
  task_engine engine({kind::device, gpu});
  dependencies earlier{{on_host}, {in_stream, cpu, 1}};
  for (int asked = 0; asked < 2; ++asked) EXPECT_EQ(engine.decide(earlier), (decision{wait_until_under_way, 0}));
  earlier[0] = {finished};
  EXPECT_EQ(engine.decide(earlier), (decision{wait_until_finished, 1}));
  earlier[1] = {finished};
  EXPECT_EQ(engine.decide(earlier), decision{decision::step::choose_stream});
}

TEST(task_engine, waits_on_the_host_for_what_the_driver_cannot_follow_and_then_chooses_again) {
  task_engine engine({kind::device, gpu});
  dependencies earlier{{in_stream, gpu, 1}, {in_stream, gpu, 2}};
  engine.chose_stream(7);
  engine.followed();
  EXPECT_EQ(engine.decide(earlier), (decision{follow, 1}));
  engine.could_not_follow();
  EXPECT_EQ(engine.decide(earlier), (decision{wait_until_finished, 1}));
  earlier[1] = {finished};
  EXPECT_EQ(engine.decide(earlier), decision{decision::step::choose_stream});
  engine.chose_stream(8);
  EXPECT_EQ(engine.decide(earlier), (decision{follow, 0}));
}

TEST(task_engine, runs_nothing_on_the_host_before_its_dependencies_have_finished) {
  for (const auto& [runs_as, last] : {std::pair(kind::host_call, run_on_host), std::pair(kind::empty, finish)}) {
    task_engine engine({runs_as, cpu});
    EXPECT_EQ(engine.decide(dependencies{{in_stream, cpu, 1}}), (decision{wait_until_finished, 0}));
    EXPECT_EQ(engine.decide(dependencies{{finished}}), decision{last});
  }
}

TEST(task_engine, takes_a_turn_at_the_output_memory_only_once_no_dependency_holds_it) {
  task_engine engine({kind::device, gpu, true});
  EXPECT_EQ(engine.decide(dependencies{{on_host}}), (decision{wait_until_under_way, 0}));
  EXPECT_EQ(engine.decide(dependencies{{finished}}), decision{take_output_turn});
  engine.got_output_turn();
  EXPECT_EQ(engine.decide(dependencies{{finished}}), decision{decision::step::choose_stream});
}

TEST(task_engine, reads_each_of_many_dependencies_only_a_few_times) {
  struct counting {
    std::size_t size() const { return 1000; }
    dependency_facts operator[](std::size_t index) const {
      return ++reads, dependency_facts{index < ended ? finished : on_host};
    }

    std::size_t ended = 0;
    mutable std::size_t reads = 0;
  } earlier;
  task_engine engine({kind::host_call});
  while (engine.decide(earlier).next != run_on_host) ++earlier.ended;
  EXPECT_EQ(earlier.ended, earlier.size());
  EXPECT_LE(earlier.reads, 2 * earlier.size());
}

/// A machine of two platforms with three streams each. It submits a random graph, carries out the engines' decisions,
/// and ends whatever can run in a random order. Its drivers keep only the order that they were told to keep.
class simulation {
public:
  explicit simulation(unsigned seed) : m_random(seed) {}

  void run(std::size_t count) {
    while (!testing::Test::HasFailure()) {
      const std::vector<std::size_t> runnable = runnable_tasks();
      if (m_tasks.size() < count && (runnable.empty() || chance(2)))
        submit();
      else if (!runnable.empty())
        end(runnable[m_random() % runnable.size()]);
      else
        break;
    }
    for (const task& each : m_tasks) ASSERT_EQ(each.now.progress, finished) << "a task is stuck";
  }

private:
  static constexpr std::size_t streams_each = 3;

  struct task {
    task_facts facts;
    task_engine engine;
    std::vector<std::size_t> needs;
    dependency_facts now{on_host};
    std::optional<decision> held_by;
    bool on_host_thread = false;
    /// The tasks that a driver was told to run it after.
    std::vector<std::size_t> follows;
  };

  bool chance(unsigned one_in) { return m_random() % one_in == 0; }
  bool has_finished(std::size_t id) const { return m_tasks[id].now.progress == finished; }

  void submit() {
    const task_facts facts = chance(4) ? task_facts{chance(3) ? kind::empty : kind::host_call}
                                       : task_facts{kind::device, m_random() % 2, chance(8)};
    std::vector<std::size_t> needs(m_tasks.empty() ? 0 : m_random() % 4);
    for (std::size_t& need : needs) need = m_tasks.size() - 1 - m_random() % std::min<std::size_t>(m_tasks.size(), 8);
    m_tasks.push_back({facts, task_engine(facts), needs});
    move_on(m_tasks.size() - 1);
  }

  stream_id choose(std::size_t id) {
    const task& own = m_tasks[id];
    const stream_id first = own.facts.platform * streams_each;
    std::array<stream_facts, streams_each> open;
    for (std::size_t i = 0; i < streams_each; ++i) {
      const auto& pending = m_streams[first + i];
      open[i] = {pending.empty(), !pending.empty() && std::ranges::count(own.needs, pending.back()) != 0};
    }
    return first + detail::choose_stream(open, streams_each, id);
  }

  void move_on(std::size_t id) {
    task& own = m_tasks[id];
    own.held_by.reset();
    for (stream_id chosen = 0;;) {
      dependencies facts;
      for (const std::size_t need : own.needs) facts.push_back(m_tasks[need].now);
      switch (const decision decided = own.engine.decide(facts); decided.next) {
      case wait_until_under_way:
      case wait_until_finished:
        ASSERT_EQ(facts[decided.dependency].progress, decided.next == wait_until_finished ? in_stream : on_host);
        own.held_by = decided;
        return;
      case take_output_turn: own.engine.got_output_turn(); break;
      case decision::step::choose_stream:
        own.engine.chose_stream(chosen = choose(id));
        own.follows.clear();
        break;
      case follow: {
        const dependency_facts& earlier = facts[decided.dependency];
        ASSERT_TRUE(earlier.progress == in_stream && earlier.platform == own.facts.platform &&
                    earlier.stream != chosen);
        own.follows.push_back(own.needs[decided.dependency]);
        chance(6) ? own.engine.could_not_follow() : own.engine.followed();
        break;
      }
      case issue:
        ASSERT_EQ(std::ranges::count(facts, on_host, &dependency_facts::progress), 0) << "a stream waits for the host";
        m_streams[chosen].push_back(id);
        return set_progress(id, {in_stream, own.facts.platform, chosen});
      case run_on_host: own.on_host_thread = true; return check_start(id);
      case finish: return end(id);
      }
    }
  }

  void set_progress(std::size_t id, dependency_facts now) {
    m_tasks[id].now = now;
    for (std::size_t later = id + 1; later < m_tasks.size(); ++later)
      if (const auto held = m_tasks[later].held_by; held && m_tasks[later].needs[held->dependency] == id)
        if (held->next == wait_until_under_way || now.progress == finished) move_on(later);
  }

  std::vector<std::size_t> runnable_tasks() const {
    std::vector<std::size_t> found;
    for (const auto& pending : m_streams)
      if (!pending.empty() &&
          std::ranges::all_of(m_tasks[pending.front()].follows, [&](std::size_t id) { return has_finished(id); }))
        found.push_back(pending.front());
    for (std::size_t id = 0; id < m_tasks.size(); ++id)
      if (m_tasks[id].on_host_thread && !has_finished(id)) found.push_back(id);
    return found;
  }

  void check_start(std::size_t id) const {
    for (const std::size_t need : m_tasks[id].needs) EXPECT_TRUE(has_finished(need)) << id << " ran before " << need;
  }

  void end(std::size_t id) {
    check_start(id);
    if (m_tasks[id].now.progress == in_stream) m_streams[m_tasks[id].now.stream].pop_front();
    set_progress(id, {finished});
  }

  std::mt19937 m_random;
  std::vector<task> m_tasks;
  std::array<std::deque<std::size_t>, 2 * streams_each> m_streams;
};

TEST(task_engine, runs_every_task_of_a_random_graph_and_none_before_its_dependencies) {
  for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    simulation(seed).run(80);
  }
}

} // namespace
} // namespace falx::detail
