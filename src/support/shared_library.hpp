#pragma once

// Vendor libraries are opened at run time, so that one build runs with or without them. A table of symbols is:
//
//     #define HWLOC_SYMBOLS(X) X(hwloc_topology_init) X(hwloc_topology_load)
//     struct hwloc_api {
//       support::shared_library library{"libhwloc.so.15"};
//       HWLOC_SYMBOLS(FALX_REQUIRED_SYMBOL)
//     };

#include <stdexcept>
#include <string>

namespace falx::support {

/// A library that cannot be loaded, or lacks a symbol. The text is the dynamic linker's.
struct library_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Stays loaded until the process ends: drivers start threads and register exit handlers, so unloading is never safe.
class shared_library {
public:
  /// Looks where the dynamic linker does. Throws library_error.
  explicit shared_library(const char* name);

  /// Null where the library has no such symbol.
  template <typename Pointer> Pointer find(const char* symbol) const noexcept {
    return reinterpret_cast<Pointer>(address_of(symbol));
  }

  /// Throws library_error where the library has no such symbol.
  template <typename Pointer> Pointer require(const char* symbol) const {
    return reinterpret_cast<Pointer>(required_address_of(symbol));
  }

private:
  void* address_of(const char* symbol) const noexcept;
  void* required_address_of(const char* symbol) const;

  void* handle_;
};

} // namespace falx::support

#define FALX_SYMBOL_TEXT(name) #name

/// Each declares a member with the name and type of a declared function, and loads it from the member `library`.
/// A name that is a macro (cuMemAlloc for cuMemAlloc_v2) is expanded first.
#define FALX_REQUIRED_SYMBOL(name) decltype(&::name) name = library.require<decltype(&::name)>(FALX_SYMBOL_TEXT(name));
#define FALX_OPTIONAL_SYMBOL(name) decltype(&::name) name = library.find<decltype(&::name)>(FALX_SYMBOL_TEXT(name));
