#include "host_loop.hpp"

#include <ucontext.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace falx::fuzz {
namespace {

constexpr std::size_t most_group_items = 1024;
using fiber_stack = std::array<std::byte, 128 << 10>;

struct fiber {
  work_item item;
  ucontext_t context;
  std::unique_ptr<fiber_stack> stack;
};

struct loop_state {
  const subject* kernel = nullptr;
  const arguments* given = nullptr;
  std::vector<fiber> fibers{most_group_items};
  fiber* running = nullptr;
  ucontext_t scheduler;
  std::deque<fiber*> ready;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<fiber*>>
      waiting; ///< The fibers that wait in `meet`, by team.
  std::array<const void*, most_group_items> passed;
  alignas(128) std::array<std::byte, 64 << 10> memory;
} loop;

void run_item() { loop.kernel->run_reference(*loop.given); }

void make_ready(fiber& one) {
  if (one.stack == nullptr) one.stack = std::make_unique_for_overwrite<fiber_stack>();
  getcontext(&one.context);
  one.context.uc_stack = {.ss_sp = one.stack->data(), .ss_size = one.stack->size()};
  one.context.uc_link = &loop.scheduler;
  makecontext(&one.context, run_item, 0);
  loop.ready.push_back(&one);
}

unsigned long schedule() {
  static const char* const setting = std::getenv("FALX_FUZZ_SCHEDULE");
  return setting != nullptr ? std::strtoul(setting, nullptr, 10) : 0;
}

void run_fibers() {
  static std::minstd_rand random(schedule());
  while (!loop.ready.empty()) {
    if (schedule() != 0)
      std::swap(loop.ready.front(), schedule() == 1 ? loop.ready.back() : loop.ready[random() % loop.ready.size()]);
    loop.running = loop.ready.front();
    loop.ready.pop_front();
    swapcontext(&loop.scheduler, &loop.running->context);
  }
  if (!loop.waiting.empty()) throw std::logic_error("the generator is at fault: not all work-items reach a barrier");
}

work_item item_at(const shape& space, std::size_t group, std::size_t local, std::size_t sub_group_width) {
  work_item item{&space, {}, local, sub_group_width};
  for (int axis = 2; axis >= 0; --axis) {
    const std::size_t groups = space.global[axis] / space.local[axis];
    item.global_id[axis] = group % groups * space.local[axis] + local % space.local[axis];
    group /= groups;
    local /= space.local[axis];
  }
  return item;
}

} // namespace

void run_host_loop(const subject& kernel, const shape& space, const arguments& given, std::size_t sub_group_width) {
  loop.kernel = &kernel;
  loop.given = &given;
  loop.waiting.clear();
  const bool as_fibers = (kernel.traits & waits) != 0;
  for (std::size_t group = 0; group < space.items() / space.group_items(); ++group) {
    for (std::size_t local = 0; local < space.group_items(); ++local) {
      loop.running = &loop.fibers.at(as_fibers ? local : 0);
      loop.running->item = item_at(space, group, local, sub_group_width);
      if (as_fibers)
        make_ready(*loop.running);
      else
        run_item();
    }
    run_fibers();
  }
}

const work_item& running_item() { return loop.running->item; }

bool reference_keeps_barrier() { return schedule() == 0; }

void* group_memory() { return loop.memory.data(); }

const void* const* meet(team members, const void* value) {
  fiber& self = *loop.running;
  if (value != nullptr) loop.passed[self.item.local_linear_id] = value;
  std::vector<fiber*>& arrived = loop.waiting[{members.first, members.size}];
  arrived.push_back(&self);
  if (arrived.size() == members.size) {
    loop.ready.insert(loop.ready.end(), arrived.begin(), arrived.end());
    loop.waiting.erase({members.first, members.size});
  }
  swapcontext(&self.context, &loop.scheduler);
  return &loop.passed[members.first];
}

} // namespace falx::fuzz
