// `swapcontext` makes a system call each time, so it only starts a fiber. After that, `_longjmp` switches stacks.

#include "checker/kernels/fiber.hpp"

#include "checker/base/budget.hpp"

#include <ucontext.h>

#include <array>
#include <bit>
#include <utility>

namespace falx::checking {
namespace {

/// The idle fibers, by the logarithm of their stacks' size.
[[clang::no_destroy]] std::array<std::vector<fiber*>, 64> idle_fibers;

} // namespace

fiber& take_fiber(std::size_t stack_bytes) {
  stack_bytes = std::bit_ceil(stack_bytes);
  std::vector<fiber*>& idle = idle_fibers[std::countr_zero(stack_bytes)];
  if (idle.empty()) {
    constexpr std::size_t usually_touched = 8 << 10;
    charge(usually_touched);
    return *new fiber{.stack = {reinterpret_cast<std::uintptr_t>(reserve(stack_bytes)), stack_bytes}};
  }
  fiber& taken = *idle.back();
  idle.pop_back();
  return taken;
}

void give_back(fiber& idle) { idle_fibers[std::countr_zero(idle.stack.bytes)].push_back(&idle); }

void switch_to(resume_point& from, fiber& to, void (*main)()) {
  if (std::exchange(to.has_started, true)) return switch_to(from, to.suspended);
  // Stacks that all ended on a page's boundary would compete for the same cache sets.
  static constinit std::size_t started = 0;
  constexpr std::size_t stagger = 5 * 64;
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack = {.ss_sp = reinterpret_cast<void*>(to.stack.start),
                    .ss_size = to.stack.bytes - started++ * stagger % (64 << 10)};
  makecontext(&start, main, 0);
  if (_setjmp(from.registers) == 0) setcontext(&start);
}

void switch_to(resume_point& from, resume_point& to) {
  if (_setjmp(from.registers) == 0) _longjmp(to.registers, 1);
}

} // namespace falx::checking
