// The host's atomic operations. ThreadSanitizer's pass replaces each with a call, so these functions also perform them.

#include "checker/memory/atomics.hpp"

#include "checker/host/accesses.hpp"

namespace falx::checking {
namespace {

// The orders are numbered as the `__ATOMIC_` macros are.
bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
bool releases(int order) { return order >= __ATOMIC_RELEASE; }

enum class effect : std::uint8_t { load, store, update };

struct outcome {
  effect what;
  int order;
};

void note(const volatile void* address, std::size_t bytes, outcome done, void* caller) {
  const synchronising thread;
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  if (done.what != effect::store) note_atomic_read(thread.self, place, scope::system, acquires(done.order));
  order_host_access(thread.self, address, bytes,
                    done.what == effect::load ? operation::atomic_read : operation::atomic_write, caller);
  if (done.what != effect::load)
    note_atomic_write(thread.self, place, scope::system, releases(done.order), done.what == effect::update);
}

/// `perform` does the operation, and may change `done`. The lock keeps the operation and its record together.
template <typename T, typename Perform>
T atomically(const volatile T* address, outcome& done, void* caller, Perform perform) {
  const operation what = done.what == effect::load ? operation::atomic_read : operation::atomic_write;
  if (!validate_host_access(address, sizeof(T), what, caller) || !is_watching()) return perform();
  const locked guard;
  const T result = perform();
  note(address, sizeof(T), done, caller);
  return result;
}

} // namespace
} // namespace falx::checking

using namespace falx::checking;

#define FALX_ATOMICALLY(what, ...)                                                                                     \
  outcome done{effect::what, order};                                                                                   \
  return atomically(address, done, __builtin_return_address(0), [&] { __VA_ARGS__; })

#define FALX_UPDATE(bits, T, name, builtin)                                                                            \
  FALX_HOST_HOOK T __falx_host_atomic##bits##_##name(volatile T* address, T value, int order) noexcept {               \
    FALX_ATOMICALLY(update, return __atomic_##builtin(address, value, __ATOMIC_SEQ_CST));                              \
  }

#define FALX_ATOMICS(bits, T)                                                                                          \
  FALX_HOST_HOOK T __falx_host_atomic##bits##_load(const volatile T* address, int order) noexcept {                    \
    FALX_ATOMICALLY(load, return __atomic_load_n(address, __ATOMIC_SEQ_CST));                                          \
  }                                                                                                                    \
  FALX_HOST_HOOK void __falx_host_atomic##bits##_store(volatile T* address, T value, int order) noexcept {             \
    outcome done{effect::store, order};                                                                                \
    atomically(address, done, __builtin_return_address(0),                                                             \
               [&] { return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST); });                                 \
  }                                                                                                                    \
  FALX_HOST_HOOK T __falx_host_atomic##bits##_compare_exchange_val(volatile T* address, T expected, T desired,         \
                                                                   int order, int failure_order) noexcept {            \
    FALX_ATOMICALLY(update, const T seen = __sync_val_compare_and_swap(address, expected, desired);                    \
                    if (seen != expected) done = {effect::load, failure_order}; return seen);                          \
  }                                                                                                                    \
  FALX_UPDATE(bits, T, exchange, exchange_n)                                                                           \
  FALX_UPDATE(bits, T, fetch_add, fetch_add)                                                                           \
  FALX_UPDATE(bits, T, fetch_sub, fetch_sub)                                                                           \
  FALX_UPDATE(bits, T, fetch_and, fetch_and)                                                                           \
  FALX_UPDATE(bits, T, fetch_or, fetch_or)                                                                             \
  FALX_UPDATE(bits, T, fetch_xor, fetch_xor)                                                                           \
  FALX_UPDATE(bits, T, fetch_nand, fetch_nand)

FALX_ATOMICS(8, std::uint8_t)
FALX_ATOMICS(16, std::uint16_t)
FALX_ATOMICS(32, std::uint32_t)
FALX_ATOMICS(64, std::uint64_t)

FALX_HOST_HOOK void __falx_host_atomic_thread_fence(int order) noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (!is_watching()) return;
  const locked guard;
  note_fence(synchronising().self, scope::system, acquires(order), releases(order));
}

FALX_HOST_HOOK void __falx_host_atomic_signal_fence(int /*order*/) noexcept {}
