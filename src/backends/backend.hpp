#pragma once

// What a back end is: devices, their memory, and in-order streams. Dependencies, buffers, argument checks and selection
// live above it.
//
// A failure is a `sycl::exception` that carries the driver's name for it. Destructors never throw. Unless a member says
// otherwise, any thread may call it at any time. A device outlives all that it made.

#include "image/host_abi.hpp"
#include "image/table.hpp"
#include "selection/machine.hpp"

#include <sycl/info/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace falx::backends {

/// The vendor's own handle, for interoperation; 0 on the host.
using native_handle = std::uintptr_t;

enum class native_kind : std::uint8_t { device, context, queue, event };

/// A native object, which lasts while this does.
using held_native = std::shared_ptr<void>;

/// A point in a stream. It stays valid after the stream is gone.
class marker {
public:
  virtual ~marker() = default;
  /// Whether all before it has finished. Never blocks. Throws if that work failed.
  virtual bool reached() = 0;
  /// Throws if the work failed.
  virtual void wait() = 0;
  /// When it was reached, in nanoseconds of `std::chrono::steady_clock`. Only for a timed marker that has been reached.
  virtual std::uint64_t time() = 0;
  virtual native_handle native() = 0;
};

/// A kernel made ready for one device.
class loaded_kernel {
public:
  virtual ~loaded_kernel() = default;
  /// May have to compile the kernel.
  virtual std::uint64_t query_private_bytes() { return private_bytes; }

  std::uint64_t max_group_size = 0;
  std::uint32_t sub_group_size = 0;
  std::uint64_t static_local_bytes = 0;
  std::uint64_t private_bytes = 0;
};

/// A kernel's code, as its unit registered it. It stays valid while any kernel loaded from it lives.
struct kernel_source {
  const image::kernel& kernel;
  const image::code& code;
  std::string_view module;       ///< Empty on the host. Kernels that share a module get the same pointer.
  image::host_function function; ///< Null except on the host.
};

/// Checked already against the device's and the kernel's limits. Sizes are by axis (0 varies fastest), and never 0.
struct launch {
  loaded_kernel* kernel;
  const void* arguments; ///< The kernel's `argument_bytes`; not read after the call returns.
  std::array<std::uint64_t, 3> global_size;
  std::array<std::uint64_t, 3> local_size; ///< Only for nd_range kernels.
  std::uint64_t local_bytes;
  const void* result = nullptr; ///< A hint that the kernel is long, and ends by writing here.
};

/// A box of bytes. Each side is any memory of this back end, or plain host memory. The two do not overlap.
struct transfer {
  void* destination;
  const void* source;
  std::array<std::uint64_t, 3> extent;              ///< Bytes in a row, rows, slices. None is 0.
  std::array<std::uint64_t, 2> destination_pitch{}; ///< Bytes from row to row, and from slice to slice.
  std::array<std::uint64_t, 2> source_pitch{};
};

/// Runs commands in the order given, each seeing the effects of those before it. A running kernel may be waiting for
/// the program, so giving a command waits for earlier work only where the stream is full, or the user has its `native`
/// handle. One thread at a time gives commands; any thread may call `finish` meanwhile.
/// Destroying a stream does not cancel its work.
class stream {
public:
  virtual ~stream() = default;
  virtual void run(const launch& command) = 0;
  virtual void copy(const transfer& command) = 0;
  /// Writes `count` copies of a pattern of any size, which is not read after the call returns.
  virtual void fill(void* destination, std::span<const std::byte> pattern, std::uint64_t count) = 0;
  /// A hint that this shared memory is about to be used here.
  virtual void prefetch(const void* memory, std::uint64_t bytes) = 0;
  /// The back end's own kind of hint about shared memory. 0 withdraws all earlier advice, and unknown advice is
  /// ignored.
  virtual void advise(const void* /*memory*/, std::uint64_t /*bytes*/, int /*advice*/) {}
  /// Marks the end of all commands given so far, and sees that they start.
  virtual std::unique_ptr<marker> mark(bool timed) = 0;
  /// A timed marker for when the next command starts, after any compiling and other set-up that it needs. Only its
  /// `time` may be asked for, once a later marker has been reached.
  virtual std::unique_ptr<marker> mark_start() { return mark(true); }
  /// Holds later commands back until a marker of the same back end is reached, without blocking the caller, who may
  /// then destroy the marker. False, with nothing done, where the driver cannot.
  virtual bool follow(marker& earlier) = 0;
  /// Waits for all commands given so far. Throws if one failed.
  virtual void finish() = 0;
  /// From now on, each command has reached the native queue when the call that gives it returns. Counts as a command.
  virtual native_handle native() = 0;
  /// Undoes `native`, once the queue that gave the handle out is gone. Counts as a command.
  virtual void reclaim() {}
  /// Whether the user is recording the native queue, so that commands do not run now, but at each replay.
  virtual bool is_capturing() { return false; }
};

enum class memory_kind : std::uint8_t { device, host, shared };

struct partition {
  enum class scheme : std::uint8_t { equally, by_counts, by_affinity_domain };
  scheme how;
  std::vector<std::size_t> counts; ///< Compute units: one number for `equally`.
  selection::affinity_domain domain{};
};

struct partition_support {
  std::uint32_t max_sub_devices = 0;
  bool equally = false;
  bool by_counts = false;
  std::vector<selection::affinity_domain> domains; ///< Those that split it in two or more, widest first.
};

/// What a device's arithmetic and atomics offer. The defaults are what Falx's own code gives on the CPU and on CUDA.
struct device_capabilities {
  using fp_config = sycl::info::fp_config;
  using order = sycl::memory_order;
  using scope = sycl::memory_scope;

  struct memory_model {
    std::vector<order> orders{order::relaxed, order::acquire, order::release, order::acq_rel, order::seq_cst};
    std::vector<scope> scopes{scope::work_item, scope::sub_group, scope::work_group, scope::device, scope::system};
  };

  std::vector<fp_config> single_fp{fp_config::denorm,        fp_config::inf_nan,      fp_config::round_to_nearest,
                                   fp_config::round_to_zero, fp_config::round_to_inf, fp_config::fma};
  std::vector<fp_config> half_fp = single_fp;
  std::vector<fp_config> double_fp = single_fp;
  memory_model atomics;
  memory_model fences;
  bool sub_group_independent_forward_progress = false;

  /// The answers to the queries that SYCL defines only for OpenCL devices.
  struct opencl_answers {
    std::string profile;
    std::string c_version;
  };
  std::optional<opencl_answers> opencl;
};

/// Opens no vendor context until memory, a kernel or a stream is asked for.
class device {
public:
  virtual ~device() = default;
  virtual const selection::device_description& description() const = 0;
  virtual device_capabilities capabilities() const { return {}; }
  /// Null where there is not enough. Host and shared memory serve every device of the platform.
  virtual void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) = 0;
  /// No command uses the memory any more.
  virtual void release(memory_kind kind, void* memory, std::size_t bytes) = 0;
  /// Builds on first use. The caller keeps the result for as long as it launches the kernel.
  virtual std::unique_ptr<loaded_kernel> load(const kernel_source& source) = 0;
  /// How many work-groups of a kernel that it loaded one compute unit holds at once. The sizes are within the limits.
  virtual std::uint64_t groups_per_compute_unit(loaded_kernel& /*kernel*/, std::uint64_t /*items*/,
                                                std::uint64_t /*local_bytes*/) {
    return 1;
  }
  /// With a handle, wraps that native queue or stream of the user's.
  virtual std::unique_ptr<stream> open_stream(native_handle adopted) = 0;
  virtual partition_support partitions() = 0;
  virtual std::vector<std::unique_ptr<device>> split(const partition& request) = 0;
  virtual native_handle native() = 0;
  /// Opens the context, and makes it the calling thread's where the driver has such a notion.
  virtual native_handle native_context() = 0;
  virtual native_handle native_platform() { return 0; }
  /// Adds a reference to an object, where the driver counts them.
  virtual void retain(native_kind /*kind*/, native_handle /*object*/) {}
  /// The user's native context, or null if the device cannot work in it. Opens no other.
  virtual held_native adopt_context(native_handle /*context*/) { return {}; }
  /// A new native queue in a context from `adopt_context`. Null where the device's own streams are in that context.
  virtual held_native new_queue_in(native_handle /*context*/) { return {}; }
  /// What `open_stream` takes for the user's native queue or stream, or 0 if that is not of this device. Opens no
  /// context.
  virtual native_handle adopt_queue(native_handle /*queue*/) { return 0; }
  /// The vendor's handle for some device memory, to be used in a native context. What was written through it is in the
  /// memory once that work has finished and the result is gone.
  virtual held_native native_memory(native_handle /*context*/, void* start, std::size_t /*bytes*/) {
    return {held_native(), start};
  }
  /// Nothing where the driver does not tell.
  virtual std::optional<std::uint64_t> free_memory() { return {}; }
  /// Whether kernels here could use the device memory of `peer`, which is of the same back end.
  virtual bool can_access(device& /*peer*/, bool /*atomics*/) { return false; }
  /// Only for a peer that `can_access` allows.
  virtual void set_peer_access(device& /*peer*/, bool /*enabled*/) {}
};

} // namespace falx::backends
