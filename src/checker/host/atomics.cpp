// The host's atomic operations. ThreadSanitizer's pass replaces each with a call, so these functions also perform them.

#include "checker/memory/atomics.hpp"

#include "checker/host/accesses.hpp"

#include <optional>
#include <thread>

namespace falx::checking {
namespace {

// The orders are numbered as the `__ATOMIC_` macros are.
bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
bool releases(int order) { return order >= __ATOMIC_RELEASE; }

constinit std::atomic<bool> is_modifying_wide_value = false;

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

/// Replaces the value by what `next` makes of it, if that is anything, and returns the old value.
template <typename T, typename Next> T modify(T* address, Next next) {
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    // Only some processors can swap 16 bytes, so this takes a lock, as ThreadSanitizer does.
    while (is_modifying_wide_value.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    const T seen = *address;
    if (const std::optional<T> wanted = next(seen)) *address = *wanted;
    is_modifying_wide_value.store(false, std::memory_order_release);
    return seen;
  } else {
    const std::atomic_ref variable(*address);
    T seen = variable.load();
    for (std::optional<T> wanted; (wanted = next(seen)) && !variable.compare_exchange_weak(seen, *wanted);) {
    }
    return seen;
  }
}

/// If `next` leaves the value alone, the operation is a load of `order_of_load`. The lock keeps the operation and its
/// record together.
template <typename T, typename Next>
T atomically(T* address, outcome done, int order_of_load, void* caller, Next next) {
  const operation what = done.what == effect::load ? operation::atomic_read : operation::atomic_write;
  if (!validate_host_access(address, sizeof(T), what, caller) || !is_watching()) return modify(address, next);
  const locked guard;
  const T seen = modify(address, next);
  note(address, sizeof(T), std::optional<T>(next(seen)) ? done : outcome{effect::load, order_of_load}, caller);
  return seen;
}

} // namespace
} // namespace falx::checking

using namespace falx::checking;

#define FALX_ATOMIC(T, name, what, order_of_load, result, ...)                                                         \
  FALX_HOST_HOOK T __falx_host_##name(T* address, __VA_ARGS__) noexcept {                                              \
    return atomically(address, {effect::what, order}, order_of_load, __builtin_return_address(0),                      \
                      [&]([[maybe_unused]] T old) -> std::optional<T> { return result; });                             \
  }
#define FALX_UPDATE(T, name, result) FALX_ATOMIC(T, name, update, order, static_cast<T>(result), T value, int order)
#define FALX_ATOMICS(T, prefix)                                                                                        \
  FALX_ATOMIC(T, prefix##_load, load, order, std::nullopt, int order)                                                  \
  FALX_ATOMIC(T, prefix##_store, store, order, value, T value, int order)                                              \
  FALX_ATOMIC(T, prefix##_compare_exchange_val, update, on_failure,                                                    \
              old == expected ? std::optional(value) : std::nullopt, T expected, T value, int order, int on_failure)   \
  FALX_UPDATE(T, prefix##_exchange, value)                                                                             \
  FALX_UPDATE(T, prefix##_fetch_add, old + value)                                                                      \
  FALX_UPDATE(T, prefix##_fetch_sub, old - value)                                                                      \
  FALX_UPDATE(T, prefix##_fetch_and, (old & value))                                                                    \
  FALX_UPDATE(T, prefix##_fetch_or, old | value)                                                                       \
  FALX_UPDATE(T, prefix##_fetch_xor, old ^ value)                                                                      \
  FALX_UPDATE(T, prefix##_fetch_nand, ~(old & value))

FALX_ATOMICS(std::uint8_t, atomic8)
FALX_ATOMICS(std::uint16_t, atomic16)
FALX_ATOMICS(std::uint32_t, atomic32)
FALX_ATOMICS(std::uint64_t, atomic64)
FALX_ATOMICS(__uint128_t, atomic128)

FALX_HOST_HOOK void __falx_host_atomic_thread_fence(int order) noexcept {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (!is_watching()) return;
  const locked guard;
  note_fence(synchronising().self, scope::system, acquires(order), releases(order));
}

FALX_HOST_HOOK void __falx_host_atomic_signal_fence(int /*order*/) noexcept {}
