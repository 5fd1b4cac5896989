#pragma once

// A device's use of the events, memory objects, kernels and programs that the user made with its vendor's API. The
// rules in backend.hpp apply here too. A queue is one that `stream::run_native` gave.

#include "backends/backend.hpp"
#include "support/check.hpp"

#include <exception>
#include <string>

namespace falx::backends {

struct native_argument {
  enum class kind : std::uint8_t { unset, value, pointer, buffer, local };

  kind is = kind::unset;
  std::vector<std::byte> value;
  /// The USM pointer, or the start of a buffer's copy on the device.
  void* address = nullptr;
  /// The size of a buffer or of local memory, and where the latter starts among all the launch's local memory.
  std::size_t bytes = 0;
  std::size_t offset = 0;
};

/// Sizes are by axis, as in `launch`, and have been checked in the same way.
struct native_launch {
  native_handle kernel;
  unsigned dimensions;
  std::array<std::size_t, 3> global_size;
  /// If it is unset, the back end chooses a size that divides the global size.
  std::optional<std::array<std::size_t, 3>> local_size;
  std::size_t local_bytes = 0;
  std::vector<native_argument> arguments;
};

struct native_kernel_facts {
  std::string name;
  std::string attributes;
  /// Unset if the driver does not say.
  std::optional<std::uint32_t> argument_count;
  std::array<std::uint32_t, 3> required_group_size{};
};

/// The values are those of `sycl::bundle_state`.
enum class program_state : std::uint8_t { input, object, executable };

/// The defaults suit a driver that counts no references, has only executable programs, and has no memory objects.
class native_objects {
public:
  virtual ~native_objects() = default;

  /// Keeps an event, a memory object, a kernel or a program alive, where the driver counts references.
  virtual held_native hold(native_kind /*kind*/, native_handle object) {
    return {held_native(), reinterpret_cast<void*>(object)};
  }

  /// Whether the user's events finish with no further help from the user, so that a stream may wait for one. If so,
  /// only `follow_event` is called, and otherwise only `when_finished`.
  virtual bool can_follow_events() const = 0;
  virtual void follow_event(native_handle /*queue*/, native_handle /*event*/) { FALX_UNREACHABLE(); }
  /// Calls `then` with the event's failure or null, on any thread. `then` must not block, throw or call the driver.
  /// Returns false, with nothing done, if the event has succeeded already.
  virtual bool when_finished(native_handle /*event*/, const std::function<void(std::exception_ptr)>& /*then*/) {
    FALX_UNREACHABLE();
  }

  /// Throws `errc::invalid` if the memory object is of another context.
  virtual std::size_t size_of(native_handle /*memory*/, native_handle /*context*/) { FALX_UNREACHABLE(); }
  virtual void copy(native_handle /*queue*/, native_handle /*to*/, native_handle /*from*/, std::size_t /*bytes*/) {
    FALX_UNREACHABLE();
  }
  /// Keeps `owner` until the driver destroys the memory object, and then drops it on any thread.
  virtual void keep_with(native_handle /*memory*/, const std::shared_ptr<void>& /*owner*/) {}

  virtual native_kernel_facts describe(native_handle kernel) = 0;
  virtual native_handle program_of(native_handle kernel) = 0;
  /// Returns the kernel's limits on this device. The result cannot be passed to `stream::run`.
  virtual std::unique_ptr<loaded_kernel> load(native_handle kernel) = 0;
  virtual void run(native_handle queue, const native_launch& launch) = 0;

  /// Whether the program is of that context, and for this device.
  virtual bool accepts(native_handle /*program*/, native_handle /*context*/) { return true; }
  virtual program_state state_of(native_handle /*program*/) { return program_state::executable; }
  /// Brings programs to at least that state, for those native devices, and returns the resulting programs. Those that
  /// are not executable yet are linked into one. Throws `errc::build`, with the driver's log.
  virtual std::vector<held_native> advance(std::vector<held_native> programs, program_state /*wanted*/,
                                           std::span<const native_handle> /*devices*/) {
    return programs;
  }
  /// Returns a new kernel for each in an executable program, if the driver can list them.
  virtual std::vector<held_native> kernels_of(native_handle /*program*/) { return {}; }
};

} // namespace falx::backends
