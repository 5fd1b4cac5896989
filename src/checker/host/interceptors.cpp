#include "checker/host/interceptors.hpp"

#include "checker/host/accesses.hpp"
#include "checker/memory/atomics.hpp"
#include "checker/memory/shadow.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>

namespace falx::checking {
namespace {

constinit address_range runtime_code;
FALX_THREAD_VARIABLE bool is_starting_checked_thread = false;
FALX_THREAD_VARIABLE bool is_looking_up = false;
/// What each thread knew when it ended, until it is joined.
[[clang::no_destroy]] std::map<pthread_t, vector_clock> ended_threads;

/// Returns null while another look-up is under way on this thread, since `dlsym` may itself call `free`.
void* look_up(const char* name) {
  if (std::exchange(is_looking_up, true)) return nullptr;
  // Without a version, some releases of the C library give condition variables of an older layout.
  void* found = std::string_view(name).starts_with("pthread_cond") ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr;
  if (found == nullptr) found = dlsym(RTLD_NEXT, name);
  is_looking_up = false;
  return found;
}

/// The definition that this library's hides. No constructor need have run.
#define FALX_NEXT(name)                                                                                                \
  [] {                                                                                                                 \
    static constinit std::atomic<void*> known = nullptr;                                                               \
    if (known == nullptr) known = look_up(#name);                                                                      \
    return reinterpret_cast<decltype(&name)>(known.load());                                                            \
  }()

void on_behalf_of(void* caller, void (*act)(const volatile void*), const volatile void* object) {
  if (!is_watching() || runtime_code.contains(reinterpret_cast<std::uintptr_t>(caller))) return;
  const int saved_error = errno;
  const locked guard;
  act(object);
  errno = saved_error;
}

/// The last mutex that the runtime locked on this thread. A wait on a condition variable comes through the C++ library,
/// so only this tells whose mutex that has.
FALX_THREAD_VARIABLE const pthread_mutex_t* runtimes_mutex = nullptr;

bool is_programs(const pthread_mutex_t* mutex) { return mutex != runtimes_mutex; }

void note_lock(const pthread_mutex_t* mutex, void* caller) {
  runtimes_mutex = runtime_code.contains(reinterpret_cast<std::uintptr_t>(caller)) ? mutex : nullptr;
  on_behalf_of(caller, acquire_object, mutex);
}

void forget_block(void* block, std::size_t bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(block);
  if (is_inside || !has_records(start, bytes)) return;
  const int saved_error = errno;
  const locked guard;
  check_free(start, bytes, operation::heap_free);
  forget(start, bytes);
  errno = saved_error;
}

struct thread_start {
  void* (*function)(void*);
  void* argument;
  actor* self;
};

void end_thread(void* self) {
  const locked guard;
  ended_threads[pthread_self()] = end_acting(*static_cast<actor*>(self));
  discard_thread(*static_cast<actor*>(self));
}

void* run_thread(void* owned) {
  // A key's destructor runs after those of the thread's variables, and also after `pthread_exit`.
  static const pthread_key_t key = [] {
    pthread_key_t made = 0;
    pthread_key_create(&made, end_thread);
    return made;
  }();
  const thread_start start = *std::unique_ptr<thread_start>(static_cast<thread_start*>(owned));
  pthread_setspecific(key, start.self);
  {
    const locked guard;
    begin_acting(*start.self);
  }
  return start.function(start.argument);
}

int note_join(pthread_t thread, int status) {
  if (status != 0 || is_inside) return status;
  const locked guard;
  if (const auto ended = ended_threads.extract(thread)) acquire_here(ended.mapped());
  return status;
}

/// `pthread_once` gives its function no argument.
FALX_THREAD_VARIABLE std::pair<pthread_once_t*, void (*)()> pending_once;

} // namespace

void start_intercepting(const void* runtime) {
  const auto is_own = [](const char* name) {
    Dl_info found{};
    Dl_info own{};
    return dladdr(dlsym(RTLD_DEFAULT, name), &found) != 0 && dladdr(&runtime_code, &own) != 0 &&
           found.dli_fbase == own.dli_fbase;
  };
  sees_threads = is_own("pthread_create") && is_own("pthread_mutex_unlock") && is_own("free");
  runtime_code.start = reinterpret_cast<std::uintptr_t>(runtime);
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void*) {
        for (const auto& each : std::span(module->dlpi_phdr, module->dlpi_phnum))
          if (const address_range segment{module->dlpi_addr + each.p_vaddr, each.p_memsz};
              each.p_type == PT_LOAD && segment.contains(runtime_code.start))
            return runtime_code = segment, 1;
        return 0;
      },
      nullptr);
}

void acquire_object(const volatile void* object) {
  note_atomic_read(synchronising().self, reinterpret_cast<std::uintptr_t>(object), scope::system, true);
}

void release_object(const volatile void* object) {
  note_atomic_write(synchronising().self, reinterpret_cast<std::uintptr_t>(object), scope::system, true, true);
}

} // namespace falx::checking

using namespace falx::checking;

#define FALX_ON_BEHALF(act, object) on_behalf_of(__builtin_return_address(0), act, object)

#define FALX_ACQUIRES(name, parameters, ...)                                                                           \
  FALX_HOST_HOOK int name parameters {                                                                                 \
    const int status = FALX_NEXT(name)(object __VA_OPT__(, ) __VA_ARGS__);                                             \
    if (status == 0) FALX_ON_BEHALF(acquire_object, object);                                                           \
    return status;                                                                                                     \
  }
#define FALX_RELEASES(name, type)                                                                                      \
  FALX_HOST_HOOK int name(type* object) noexcept {                                                                     \
    FALX_ON_BEHALF(release_object, object);                                                                            \
    return FALX_NEXT(name)(object);                                                                                    \
  }
#define FALX_WAITS(name, parameters, ...)                                                                              \
  FALX_HOST_HOOK int name parameters {                                                                                 \
    if (is_programs(mutex)) FALX_ON_BEHALF(release_object, mutex);                                                     \
    const int status = FALX_NEXT(name)(condition, mutex __VA_OPT__(, ) __VA_ARGS__);                                   \
    if (is_programs(mutex)) FALX_ON_BEHALF(acquire_object, mutex);                                                     \
    return status;                                                                                                     \
  }
#define FALX_LOCKS(name, parameters, ...)                                                                              \
  FALX_HOST_HOOK int name parameters {                                                                                 \
    const int status = FALX_NEXT(name)(object __VA_OPT__(, ) __VA_ARGS__);                                             \
    if (status == 0) note_lock(object, __builtin_return_address(0));                                                   \
    return status;                                                                                                     \
  }

FALX_LOCKS(pthread_mutex_lock, (pthread_mutex_t * object) noexcept)
FALX_LOCKS(pthread_mutex_trylock, (pthread_mutex_t * object) noexcept)
FALX_LOCKS(pthread_mutex_timedlock, (pthread_mutex_t * object, const timespec* end) noexcept, end)
FALX_RELEASES(pthread_mutex_unlock, pthread_mutex_t)
FALX_WAITS(pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t* mutex))
FALX_WAITS(pthread_cond_timedwait, (pthread_cond_t * condition, pthread_mutex_t* mutex, const timespec* end), end)
FALX_ACQUIRES(pthread_rwlock_rdlock, (pthread_rwlock_t * object) noexcept)
FALX_ACQUIRES(pthread_rwlock_wrlock, (pthread_rwlock_t * object) noexcept)
FALX_ACQUIRES(pthread_rwlock_tryrdlock, (pthread_rwlock_t * object) noexcept)
FALX_ACQUIRES(pthread_rwlock_trywrlock, (pthread_rwlock_t * object) noexcept)
FALX_ACQUIRES(pthread_rwlock_timedrdlock, (pthread_rwlock_t * object, const timespec* end) noexcept, end)
FALX_ACQUIRES(pthread_rwlock_timedwrlock, (pthread_rwlock_t * object, const timespec* end) noexcept, end)
FALX_RELEASES(pthread_rwlock_unlock, pthread_rwlock_t)
FALX_ACQUIRES(pthread_spin_lock, (pthread_spinlock_t * object) noexcept)
FALX_ACQUIRES(pthread_spin_trylock, (pthread_spinlock_t * object) noexcept)
FALX_RELEASES(pthread_spin_unlock, pthread_spinlock_t)
FALX_ACQUIRES(sem_wait, (sem_t * object))
FALX_ACQUIRES(sem_trywait, (sem_t * object) noexcept)
FALX_ACQUIRES(sem_timedwait, (sem_t * object, const timespec* end), end)
FALX_RELEASES(sem_post, sem_t)
#if __GLIBC_PREREQ(2, 30)
FALX_LOCKS(pthread_mutex_clocklock, (pthread_mutex_t * object, clockid_t clock, const timespec* end) noexcept, clock,
           end)
FALX_WAITS(pthread_cond_clockwait,
           (pthread_cond_t * condition, pthread_mutex_t* mutex, clockid_t clock, const timespec* end), clock, end)
FALX_ACQUIRES(pthread_rwlock_clockrdlock, (pthread_rwlock_t * object, clockid_t clock, const timespec* end) noexcept,
              clock, end)
FALX_ACQUIRES(pthread_rwlock_clockwrlock, (pthread_rwlock_t * object, clockid_t clock, const timespec* end) noexcept,
              clock, end)
FALX_ACQUIRES(sem_clockwait, (sem_t * object, clockid_t clock, const timespec* end), clock, end)
#endif

FALX_HOST_HOOK int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  FALX_ON_BEHALF(release_object, barrier);
  const int status = FALX_NEXT(pthread_barrier_wait)(barrier);
  FALX_ON_BEHALF(acquire_object, barrier);
  return status;
}

FALX_HOST_HOOK int pthread_once(pthread_once_t* flag, void (*function)()) {
  if (is_inside || runtime_code.contains(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))))
    return FALX_NEXT(pthread_once)(flag, function);
  pending_once = {flag, function};
  const int status = FALX_NEXT(pthread_once)(flag, [] {
    const auto [own_flag, own_function] = pending_once;
    own_function();
    on_behalf_of(nullptr, release_object, own_flag);
  });
  FALX_ON_BEHALF(acquire_object, flag);
  return status;
}

FALX_HOST_HOOK void __falx_host_starts_thread() noexcept { is_starting_checked_thread = sees_threads; }

FALX_HOST_HOOK int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                                  void* argument) noexcept {
  if (!std::exchange(is_starting_checked_thread, false))
    return FALX_NEXT(pthread_create)(thread, attributes, function, argument);
  actor* const child = (locked(), &fork_thread());
  auto* const start = new thread_start{function, argument, child};
  const int status = FALX_NEXT(pthread_create)(thread, attributes, run_thread, start);
  if (status == 0) return status;
  const locked guard;
  discard_thread(*child);
  delete start;
  return status;
}

FALX_HOST_HOOK int pthread_join(pthread_t thread, void** result) {
  return note_join(thread, FALX_NEXT(pthread_join)(thread, result));
}
FALX_HOST_HOOK int pthread_tryjoin_np(pthread_t thread, void** result) noexcept {
  return note_join(thread, FALX_NEXT(pthread_tryjoin_np)(thread, result));
}
FALX_HOST_HOOK int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* end) {
  return note_join(thread, FALX_NEXT(pthread_timedjoin_np)(thread, result, end));
}

// Instrumented code calls these two in place of the C++ library's, which guard a static variable's initialisation.
FALX_HOST_HOOK int __falx_host___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
  const int must_initialise = __cxxabiv1::__cxa_guard_acquire(guard);
  FALX_ON_BEHALF(acquire_object, guard);
  return must_initialise;
}
FALX_HOST_HOOK void __falx_host___cxa_guard_release(__cxxabiv1::__guard* guard) noexcept {
  FALX_ON_BEHALF(release_object, guard);
  __cxxabiv1::__cxa_guard_release(guard);
}

FALX_HOST_HOOK void free(void* block) noexcept {
  if (block != nullptr && sees_threads) forget_block(block, malloc_usable_size(block));
  if (const auto next = FALX_NEXT(free)) next(block);
}

FALX_HOST_HOOK void* realloc(void* block, std::size_t bytes) noexcept {
  if (block != nullptr && sees_threads) forget_block(block, malloc_usable_size(block));
  return FALX_NEXT(realloc)(block, bytes);
}

FALX_HOST_HOOK int munmap(void* start, std::size_t bytes) noexcept {
  if (sees_threads) forget_block(start, bytes);
  return FALX_NEXT(munmap)(start, bytes);
}
