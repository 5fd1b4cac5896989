// `swapcontext` makes a system call each time, so a context only starts a fiber. After that, a long jump switches
// stacks.

#include "checker/kernels/fiber.hpp"

#include "checker/base/budget.hpp"
#include "support/pages.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

// The built-in jump is no call, so it leaves the processor's prediction of returns intact. Few targets have it.
#ifdef __x86_64__
#define FALX_SET_JUMP(point) __builtin_setjmp(reinterpret_cast<void**>((point).registers))
#define FALX_LONG_JUMP(point) __builtin_longjmp(reinterpret_cast<void**>((point).registers), 1)
#else
#define FALX_SET_JUMP(point) _setjmp((point).registers)
#define FALX_LONG_JUMP(point) _longjmp((point).registers, 1)
#endif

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
    charge(std::max(usually_touched, support::system_page_bytes()));
    return *new fiber{.stack = {reinterpret_cast<std::uintptr_t>(reserve(stack_bytes)), stack_bytes}};
  }
  fiber& taken = *idle.back();
  idle.pop_back();
  return taken;
}

void give_back(fiber& idle) { idle_fibers[std::countr_zero(idle.stack.bytes)].push_back(&idle); }

void start(resume_point& from, fiber& to, void (*main)()) {
  // Stacks that all ended on a page's boundary would compete for the same cache sets.
  static constinit std::size_t started = 0;
  constexpr std::size_t stagger = 5 * 64;
  static ucontext_t context;
  to.has_started = true;
  getcontext(&context);
  context.uc_stack = {.ss_sp = reinterpret_cast<void*>(to.stack.start),
                      .ss_size = to.stack.bytes - started++ * stagger % (64 << 10)};
  makecontext(&context, main, 0);
  if (FALX_SET_JUMP(from) == 0) setcontext(&context);
}

void switch_to(resume_point& from, resume_point& to) {
  if (FALX_SET_JUMP(from) == 0) FALX_LONG_JUMP(to);
}

} // namespace falx::checking
