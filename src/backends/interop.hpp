#pragma once

// A device's interoperation with the objects of its vendor's API. The rules in backend.hpp apply here too.

#include <cstddef>
#include <cstdint>
#include <memory>

namespace falx::backends {

/// A handle of the vendor's API. It is 0 on the host.
using native_handle = std::uintptr_t;

enum class native_kind : std::uint8_t { device, context, queue, event, memory, kernel, program };

class native_objects;

/// Keeps a native object alive. The stored pointer is its handle.
using held_native = std::shared_ptr<void>;

inline native_handle handle_of(const held_native& object) { return reinterpret_cast<native_handle>(object.get()); }

/// The defaults suit a back end that has no native objects.
class interop {
public:
  virtual ~interop() = default;

  virtual native_handle native_platform() { return 0; }
  virtual native_handle native_device() { return 0; }
  /// Opens the context. Where the driver has a current context for each thread, it also makes this one current.
  virtual native_handle native_context() { return 0; }
  /// Returns the vendor's handle for some device memory, to be used in a native context. What is written through the
  /// handle is in the memory once that work has finished and the result has been destroyed.
  virtual held_native native_memory(native_handle /*context*/, void* start, std::size_t /*bytes*/) {
    return {held_native(), start};
  }
  /// Adds a reference to an object, where the driver counts references.
  virtual void retain(native_kind /*kind*/, native_handle /*object*/) {}

  /// Returns the user's native context, or null if the device cannot work in it. Opens no other context.
  virtual held_native adopt_context(native_handle /*context*/) { return {}; }
  /// Creates a native queue in a context from `adopt_context`. Returns null if the device's own streams are in that
  /// context already.
  virtual held_native new_queue_in(native_handle /*context*/) { return {}; }
  /// Returns the handle to pass to `device::open_stream` for the user's native queue, or 0 if that queue belongs to
  /// another device. Opens no context.
  virtual native_handle adopt_queue(native_handle /*queue*/) { return 0; }

  /// Returns the interface to the user's events, memory and code, which lives as long as the device.
  virtual native_objects* objects() { return nullptr; }
};

} // namespace falx::backends
