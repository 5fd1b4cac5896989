// Random programs of commands and host accesses, for the seeds on standard input. Each runs with all the dependencies
// that it needs, and again with one taken out. A model of the order says whether two accesses are then unordered, and
// the checker must give a report exactly if they are.

#include <sycl/sycl.hpp>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bitset>
#include <iostream>
#include <iterator>
#include <random>

namespace {

constexpr std::size_t step_count = 24;
constexpr std::size_t part_size = 300;
constexpr std::size_t queue_count = 3; // Only the first is in order.

using step_set = std::bitset<step_count>;
enum class action { kernel, copy, fill, host_task, host, count };
enum class remedy { event, wait_for_event, wait_for_queue, barrier, count };

/// One of several overlapping parts of an array.
struct part {
  std::size_t array;
  std::size_t start;

  bool overlaps(const part& other) const {
    return array == other.array && start < other.start + part_size && other.start < start + part_size;
  }
};

struct step {
  action what;
  std::size_t queue;
  part to;
  part from;
  std::vector<std::pair<remedy, std::size_t>> follows;

  bool reads(const part& other) const { return what != action::fill && from.overlaps(other); }
  bool conflicts(const step& other) const { return to.overlaps(other.to) || reads(other.to) || other.reads(to); }
};

/// Makes the steps, and keeps for each the set of those that are known to have finished when it has.
class plan {
public:
  /// `dropped` counts the dependencies that are needed, from 0.
  plan(unsigned seed, std::size_t dropped) : m_random(seed), m_dropped(dropped) {
    while (steps.size() != step_count) add_step();
  }

  std::vector<step> steps;
  std::size_t dependencies = 0;
  bool has_race = false;

private:
  std::size_t pick(auto count) { return m_random() % static_cast<std::size_t>(count); }

  void add_step() {
    const std::size_t array = pick(4);
    step next{static_cast<action>(pick(action::count)),
              pick(queue_count),
              {array, pick(5) * part_size / 2},
              {(array + 1 + pick(3)) % 4, pick(5) * part_size / 2}};
    step_set by_event;
    const auto known = [&] {
      return m_host | by_event | (next.what != action::host ? m_fence[next.queue] : step_set());
    };
    for (std::size_t earlier = steps.size(); earlier-- != 0;)
      if (next.conflicts(steps[earlier]) && !known()[earlier] && dependencies++ != m_dropped)
        order(next, earlier, by_event);
    for (std::size_t earlier = 0; earlier != steps.size(); ++earlier)
      has_race |= next.conflicts(steps[earlier]) && !known()[earlier];

    const step_set own = m_past.emplace_back(known().set(steps.size()));
    if (next.what == action::host) m_host |= own;
    if (next.what != action::host) m_queued[next.queue] |= own;
    if (next.what != action::host && next.queue == 0) m_fence[0] = own;
    steps.push_back(next);
  }

  void order(step& next, std::size_t earlier, step_set& by_event) {
    auto how = next.what == action::host ? static_cast<remedy>(1 + pick(2))
               : pick(2) == 0            ? remedy::event
                                         : static_cast<remedy>(pick(remedy::count));
    if (how == remedy::barrier && steps[earlier].queue != next.queue) how = remedy::event;
    next.follows.emplace_back(how, earlier);
    if (how == remedy::event) by_event |= m_past[earlier];
    if (how == remedy::wait_for_event) m_host |= m_past[earlier];
    if (how == remedy::wait_for_queue) m_host |= m_queued[steps[earlier].queue];
    if (how == remedy::barrier) m_fence[next.queue] = m_queued[next.queue];
  }

  std::mt19937 m_random;
  std::size_t m_dropped;
  std::vector<step_set> m_past;
  step_set m_host;
  step_set m_queued[queue_count];
  step_set m_fence[queue_count];
};

void record(sycl::handler& h, action what, unsigned* to, const unsigned* from) {
  const auto mix = [=](std::size_t i) { to[i] = to[i] * 31 + from[i]; };
  if (what == action::kernel) h.parallel_for(part_size, [=](sycl::id<1> i) { mix(i); });
  if (what == action::copy) h.copy(from, to, part_size);
  if (what == action::fill) h.fill(to, 1U, part_size);
  if (what == action::host_task) h.host_task([=] { std::copy_n(from, part_size, to); });
}

void run(const plan& planned) {
  sycl::queue queues[queue_count] = {sycl::queue(sycl::property::queue::in_order()), sycl::queue(), sycl::queue()};
  unsigned* arrays[4];
  for (unsigned*& each : arrays) each = sycl::malloc_shared<unsigned>(3 * part_size, queues[0]);
  std::vector<sycl::event> events;
  for (const step& each : planned.steps) {
    std::vector<sycl::event> after;
    for (const auto& [how, earlier] : each.follows) {
      if (how == remedy::event) after.push_back(events[earlier]);
      if (how == remedy::wait_for_event) events[earlier].wait();
      if (how == remedy::wait_for_queue) queues[planned.steps[earlier].queue].wait();
      if (how == remedy::barrier) queues[each.queue].ext_oneapi_submit_barrier();
    }
    unsigned* const to = arrays[each.to.array] + each.to.start;
    const unsigned* const from = arrays[each.from.array] + each.from.start;
    if (each.what == action::host) std::copy_n(from, part_size, to);
    events.push_back(each.what == action::host ? sycl::event() : queues[each.queue].submit([&](sycl::handler& h) {
      h.depends_on(after);
      record(h, each.what, to, from);
    }));
  }
}

void check(unsigned seed, const plan& planned, const char* label) {
  if (fork() == 0) {
    if (planned.has_race) dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    run(planned);
    std::exit(0);
  }
  int status = 0;
  wait(&status);
  if (WIFEXITED(status) && WEXITSTATUS(status) == (planned.has_race ? 66 : 0))
    std::cout << label << (planned.has_race ? ": a race, and reported" : ": no race, and no report") << std::endl;
  else
    std::cout << "FAILED: seed " << seed << ", " << label << ": status " << status << std::endl;
}

} // namespace

int main() {
  const std::vector<unsigned> seeds(std::istream_iterator<unsigned>(std::cin), {});
  for (const unsigned seed : seeds) {
    const plan whole(seed, SIZE_MAX);
    check(seed, whole, "valid graphs");
    if (whole.dependencies != 0) check(seed, plan(seed, seed % whole.dependencies), "graphs without a dependency");
  }
}
