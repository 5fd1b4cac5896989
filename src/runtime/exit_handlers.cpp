// Keeps vendors' drivers alive for the program's static destructors.
//
// Exit handlers run in the reverse order of their registration. Drivers are loaded late, so they would shut down before
// the destructor of a global that holds a queue. libfalx therefore stands in for the two functions of the C++ ABI that
// register and run handlers. It keeps a driver's handlers back until the dynamic linker finalises that library, which
// is when they would run had the program been linked to it. All other handlers go to the C library unchanged.
//
// Both functions may be called before any constructor has run, and take no lock, so that a fork cannot leave one held.

#include "support/driver_scope.hpp"

#include <sycl/detail/export.hpp>

#include <dlfcn.h>
#include <sys/auxv.h>

#include <atomic>
#include <new>

namespace {

using handler_function = void (*)(void*);

struct held_handler {
  handler_function function;
  void* argument;
  held_handler* earlier;
};

/// One of a driver's shared libraries. These records are never freed.
struct driver_library {
  std::atomic<void*> handle; ///< Its `__dso_handle`; null once it has been finalised.
  driver_library* next;
  std::atomic<held_handler*> latest = nullptr;
};

constinit std::atomic<driver_library*> libraries = nullptr;

driver_library* find_library(const void* handle) {
  driver_library* each = libraries;
  while (each != nullptr && each->handle != handle) each = each->next;
  return each;
}

const void* base_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

/// Returns null for a library that is no driver's, whose handlers go to the C library.
driver_library* library_for(void* handle) {
  if (handle == nullptr) return nullptr;
  if (driver_library* known = find_library(handle)) return known;
  if (!falx::support::driver_scope::active()) return nullptr;
  // A driver may call into the program, as for operator new.
  const void* const base = base_of(handle);
  if (base == base_of(reinterpret_cast<void*>(getauxval(AT_PHDR))) || base == base_of(&libraries)) return nullptr;
  auto* const added = new (std::nothrow) driver_library{handle, libraries};
  while (added != nullptr && !libraries.compare_exchange_weak(added->next, added)) {
  }
  return added;
}

bool hold(handler_function function, void* argument, void* handle) {
  driver_library* const library = library_for(handle);
  auto* const held =
      library != nullptr ? new (std::nothrow) held_handler{function, argument, library->latest} : nullptr;
  while (held != nullptr && !library->latest.compare_exchange_weak(held->earlier, held)) {
  }
  return held != nullptr;
}

/// Runs a library's held handlers, latest first. Any that a handler registers go to the C library, which runs them
/// next.
void run_held_handlers(const void* handle) {
  if (handle == nullptr) return;
  while (driver_library* const library = find_library(handle)) {
    library->handle = nullptr;
    for (const held_handler* each = library->latest.exchange(nullptr); each != nullptr;) {
      const held_handler taken = *each;
      delete each;
      taken.function(taken.argument);
      each = taken.earlier;
    }
  }
}

/// Returns the C library's function of that name. It is cached in an atomic, since a guarded static would take a lock.
template <typename Function> Function* next_definition(std::atomic<Function*>& known, const char* name) {
  if (known == nullptr) known = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  return known;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the ABI gives the names.
extern "C" FALX_EXPORT int __cxa_atexit(handler_function function, void* argument, void* handle) noexcept {
  static constinit std::atomic<int (*)(handler_function, void*, void*)> next = nullptr;
  return hold(function, argument, handle) ? 0 : next_definition(next, "__cxa_atexit")(function, argument, handle);
}

extern "C" FALX_EXPORT void __cxa_finalize(void* handle) {
  static constinit std::atomic<void (*)(void*)> next = nullptr;
  run_held_handlers(handle);
  next_definition(next, "__cxa_finalize")(handle);
}
// NOLINTEND(bugprone-reserved-identifier)
