#include "checker/host/accesses.hpp"

#include "checker/memory/faults.hpp"
#include "checker/memory/shadow.hpp"

#include <pthread.h>

#include <cstring>

namespace falx::checking {
namespace {

struct thread_state {
  struct known_context {
    std::uint64_t identity;
    std::uint32_t context;
  };

  /// The return addresses of the instrumented functions that are running, and a hash of those up to each.
  std::array<std::pair<void*, std::uint64_t>, 512> calls{};
  std::array<known_context, 256> contexts{};
  /// USM that the host may use, as of `generation`.
  std::array<address_range, 16> valid{};
  std::uint32_t generation = 0;
};

FALX_THREAD_VARIABLE thread_state* own_state = nullptr;
FALX_THREAD_VARIABLE std::size_t call_depth = 0;
/// The element that the last subscript of an accessor named, if that was out of range and nothing has been accessed
/// since.
FALX_THREAD_VARIABLE address_range stray_element;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  return std::rotl((hash ^ value) * 0x9E3779B97F4A7C15, 29);
}

[[gnu::noinline]] thread_state& add_thread_state() {
  static const pthread_key_t key = [] {
    pthread_key_t made = 0;
    pthread_key_create(&made, [](void*) { std::free(std::exchange(own_state, nullptr)); });
    return made;
  }();
  // The C library's allocator, because the program may have replaced `new` with instrumented code.
  own_state = new (std::malloc(sizeof(thread_state))) thread_state;
  pthread_setspecific(key, own_state);
  return *own_state;
}

thread_state& state_of_thread() { return own_state != nullptr ? *own_state : add_thread_state(); }

std::uint32_t context_for(const actor& who, operation what, void* caller) {
  thread_state& state = state_of_thread();
  const std::size_t depth = call_depth <= state.calls.size() ? call_depth : 0;
  const std::uint64_t chain =
      mixed(depth != 0 ? state.calls[depth - 1].second : 0, reinterpret_cast<std::uintptr_t>(caller));
  const std::uint64_t identity =
      mixed(mixed(chain, static_cast<std::uint64_t>(what)), std::uint64_t{who.agent} << 32 | who.epoch);
  thread_state::known_context& known = state.contexts[identity % state.contexts.size()];
  if (known.identity == identity) return known.context;

  constexpr std::size_t most_frames = 32;
  std::vector<void*> addresses{caller};
  for (std::size_t i = depth; i != 0 && addresses.size() != most_frames; --i)
    addresses.push_back(state.calls[i - 1].first);
  // Two chains that share an entry here would otherwise make a new context at every access.
  [[clang::no_destroy]] static std::map<std::pair<place, operation>, std::uint32_t> latest;
  const place where = place_of(addresses);
  std::uint32_t& made = latest[{where, what}];
  if (made == 0 || contexts[made].agent != who.agent || contexts[made].epoch != who.epoch)
    made = add_context({who.agent, who.epoch, where, what});
  known = {identity, made};
  return made;
}

[[gnu::noinline]] bool validate_slowly(std::uintptr_t address, std::size_t bytes, operation what, void* caller,
                                       address_range& cached) {
  if (is_inside || bytes == 0) return false;
  const locked guard;
  const allocation& owner = nearest_allocation(address);
  const bool is_reachable = owner.type == allocation::kind::host || owner.type == allocation::kind::shared;
  if (is_reachable && !owner.is_freed && owner.holds(address, bytes)) return cached = {owner.start, owner.bytes}, true;
  const actor& who = this_actor();
  const live_access now{who, context_for(who, what, caller), address, bytes};
  if (find_valid(now) != nullptr) report_device_pointer(now, owner);
  return false;
}

[[gnu::noinline]] void check_stray(std::uintptr_t address, std::size_t bytes, operation what, void* caller) {
  if (!std::exchange(stray_element, {}).contains(address) || is_inside) return;
  const locked guard;
  const actor& who = this_actor();
  report_overrun({who, context_for(who, what, caller), address, bytes}, image::checked_bounds::element, 0, 0);
}

[[gnu::noinline]] void check_value(std::uintptr_t address, std::size_t bytes, void* caller) {
  if (is_inside || !is_poison(address, bytes)) return;
  const locked guard;
  const actor& who = this_actor();
  check_copied_poison({who, context_for(who, operation::read, caller), address, bytes});
}

[[gnu::noinline]] void order_if_needed(const void* address, std::size_t bytes, operation what, void* caller) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  const vigilance level = host_vigilance;
  const bool may_be_first = level == vigilance::complete || (level == vigilance::record && arena.contains(start));
  if (bytes == 0 || !(may_be_first || has_records(start, bytes))) return;
  const locked guard;
  order_host_access(this_actor(), address, bytes, what, caller);
}

[[gnu::always_inline]] inline void check_host_access(const void* address, std::size_t bytes, operation what,
                                                     void* caller) {
  if (stray_element.bytes != 0) [[unlikely]]
    check_stray(reinterpret_cast<std::uintptr_t>(address), bytes, what, caller);
  // The size is a constant for a load, and not for a copy of memory, which uses no value.
  if (what == operation::read && __builtin_constant_p(bytes) && bytes % sizeof(std::uint32_t) == 0 &&
      has_copied_poison.load(std::memory_order_relaxed)) [[unlikely]]
    check_value(reinterpret_cast<std::uintptr_t>(address), bytes, caller);
  if (validate_host_access(address, bytes, what, caller) && is_watching())
    order_if_needed(address, bytes, what, caller);
}

} // namespace

bool validate_host_access(const volatile void* address, std::size_t bytes, operation what, void* caller) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  if (!arena.contains(start)) return true;
  thread_state& state = state_of_thread();
  if (const std::uint32_t now = arena_generation.load(std::memory_order_relaxed); state.generation != now) {
    state.valid = {};
    state.generation = now;
  }
  address_range& cached = state.valid[mixed(0, start >> 16) % state.valid.size()];
  return (cached.contains(start) && cached.contains(start + bytes - 1)) ||
         validate_slowly(start, bytes, what, caller, cached);
}

void order_host_access(actor& who, const volatile void* address, std::size_t bytes, operation what, void* caller) {
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  const vigilance level = host_vigilance;
  const bool is_of_interest = level == vigilance::complete || arena.contains(start) || has_records(start, bytes);
  if (!is_of_interest) return;
  const bool is_recorded = level >= vigilance::record && !is_foreign(who) && !is_on_task_stack(start);
  check_access({who, context_for(who, what, caller), start, bytes}, is_recorded);
}

void check_free(std::uintptr_t address, std::size_t bytes, operation what) {
  if (host_vigilance == vigilance::none || !has_records(address, bytes)) return;
  const actor& who = this_actor();
  check_access({who, add_context({who.agent, who.epoch, current_place(), what}), address, bytes}, false);
}

} // namespace falx::checking

using namespace falx::checking;

/// The host's instrumentation refers to this, so that a link without the flag fails with its remedy.
[[gnu::visibility("default")]] extern const char library_marker asm("link this program with -fsanitize=sycl") = 0;

FALX_HOST_HOOK void __falx_host_func_entry(void* caller) noexcept {
  auto& calls = state_of_thread().calls;
  if (const std::size_t depth = call_depth++; depth < calls.size())
    calls[depth] = {caller, mixed(depth != 0 ? calls[depth - 1].second : 0, reinterpret_cast<std::uintptr_t>(caller))};
}
FALX_HOST_HOOK void __falx_host_func_exit() noexcept { call_depth -= call_depth != 0 ? 1 : 0; }
FALX_HOST_HOOK void __falx_host_ignore_thread_begin() noexcept {}
FALX_HOST_HOOK void __falx_host_ignore_thread_end() noexcept {}

#define FALX_CHECK_ACCESS(address, bytes, what)                                                                        \
  check_host_access(address, bytes, operation::what, __builtin_return_address(0))
#define FALX_ACCESS(name, bytes, what)                                                                                 \
  FALX_HOST_HOOK void __falx_host_##name##bytes(const void* address) noexcept {                                        \
    FALX_CHECK_ACCESS(address, bytes, what);                                                                           \
  }
#define FALX_ACCESSES(bytes)                                                                                           \
  FALX_ACCESS(read, bytes, read)                                                                                       \
  FALX_ACCESS(write, bytes, write)                                                                                     \
  FALX_ACCESS(unaligned_read, bytes, read)                                                                             \
  FALX_ACCESS(unaligned_write, bytes, write)
FALX_ACCESSES(1)
FALX_ACCESSES(2)
FALX_ACCESSES(4)
FALX_ACCESSES(8)
FALX_ACCESSES(16)

FALX_HOST_HOOK void __falx_host_vptr_read(void** address) noexcept { FALX_CHECK_ACCESS(address, sizeof(void*), read); }
FALX_HOST_HOOK void __falx_host_vptr_update(void** address, void* table) noexcept {
  if (*address != table) FALX_CHECK_ACCESS(address, sizeof(void*), write);
}

FALX_HOST_HOOK void* __falx_host_memmove(void* to, const void* from, std::size_t bytes) noexcept {
  FALX_CHECK_ACCESS(from, bytes, read);
  FALX_CHECK_ACCESS(to, bytes, write);
  return std::memmove(to, from, bytes);
}
FALX_HOST_HOOK [[gnu::alias("__falx_host_memmove")]] void* __falx_host_memcpy(void*, const void*, std::size_t) noexcept;

FALX_HOST_HOOK void* __falx_host_memset(void* to, int value, std::size_t bytes) noexcept {
  FALX_CHECK_ACCESS(to, bytes, write);
  return std::memset(to, value, bytes);
}

FALX_HOST_HOOK int __falx_host_memcmp(const void* left, const void* right, std::size_t bytes) noexcept {
  FALX_CHECK_ACCESS(left, bytes, read);
  FALX_CHECK_ACCESS(right, bytes, read);
  return std::memcmp(left, right, bytes);
}
FALX_HOST_HOOK [[gnu::alias("__falx_host_memcmp")]] int __falx_host_bcmp(const void*, const void*,
                                                                         std::size_t) noexcept;

FALX_HOST_HOOK std::size_t __falx_host_fread(void* to, std::size_t bytes, std::size_t count, std::FILE* file) {
  const std::size_t found = std::fread(to, bytes, count, file);
  FALX_CHECK_ACCESS(to, bytes * found, write);
  return found;
}

FALX_HOST_HOOK std::size_t __falx_host_fwrite(const void* from, std::size_t bytes, std::size_t count, std::FILE* file) {
  FALX_CHECK_ACCESS(from, bytes * count, read);
  return std::fwrite(from, bytes, count, file);
}

FALX_HOST_HOOK void* __falx_checked_element(const void* element, std::size_t bytes, bool is_in_range) noexcept {
  stray_element = {reinterpret_cast<std::uintptr_t>(element), is_in_range ? 0 : bytes};
  return const_cast<void*>(element);
}

FALX_HOST_HOOK void __falx_checked_lend(const void* address) noexcept {
  const falx::checking::locked guard;
  for (auto& [id, buffer] : falx::checking::buffer_memory)
    if (buffer.holds(reinterpret_cast<std::uintptr_t>(address), 1)) buffer.is_lent = true;
}
