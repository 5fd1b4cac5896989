#pragma once

// What a command does.

#include "runtime/kernels/kernel_record.hpp"

#include <sycl/detail/command_group.hpp>
#include <sycl/detail/memory_layout.hpp>

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <variant>

namespace falx::detail {

class kernel_outputs;

/// Takes its place in a stream, and does nothing there.
struct no_work {};

/// Its bytes are the arguments, and after them the values of its specialization constants.
struct kernel_work {
  const prepared_kernel* kernel;
  launch_geometry geometry;
  std::size_t local_bytes = 0;
  /// Where in the arguments the address of the scratch memory goes.
  std::optional<std::size_t> scratch_offset;
  std::size_t scratch_bytes = 0;
  const void* result = nullptr; ///< As in `backends::launch`.
};

/// The destination is no smaller than the source.
struct copy_work {
  memory_layout destination;
  memory_layout source;
};

/// Its bytes are the pattern.
struct fill_work {
  memory_layout destination;
};

struct prefetch_work {
  const void* memory;
  std::size_t bytes;
};

struct advice_work {
  const void* memory;
  std::size_t bytes;
  int advice;
};

/// Runs on a host thread, once all that it depends on has finished. Without a function it just ends then.
struct host_work {
  std::function<void()> function;
};

/// Enough for the arguments of any kernel that is not asking for more itself.
inline constexpr std::size_t work_alignment = 128;

struct work {
  bool on_host() const { return std::holds_alternative<host_work>(action); }

  std::variant<no_work, kernel_work, copy_work, fill_work, prefetch_work, advice_work, host_work> action;
  /// The caller's, until the scheduler has to keep the work for later.
  std::span<std::byte> bytes;
  /// Told if the device refuses the work.
  std::function<void(const std::exception_ptr&)> on_failure;
  /// Null except for a kernel that has some.
  std::shared_ptr<kernel_outputs> outputs;
};

} // namespace falx::detail
