#pragma once

// The interface of a back end: devices, their memory, and streams, which are in-order queues. Dependencies, buffers,
// argument checks and selection are implemented once, above it.
//
// A failure is a `sycl::exception` that carries the driver's name for it. Destructors never throw. Unless a member says
// otherwise, any thread may call it at any time. A device outlives every object that it creates.

#include "backends/interop.hpp"
#include "image/host_abi.hpp"
#include "image/table.hpp"
#include "selection/machine.hpp"

#include <sycl/info/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace falx::backends {

class texture_units;

/// A point in a stream. It stays valid after the stream is gone.
class marker {
public:
  virtual ~marker() = default;
  /// Whether all work before it has finished. Never blocks. Throws if that work failed.
  virtual bool reached() = 0;
  /// Blocks until it is reached. Throws if the work before it failed.
  virtual void wait() = 0;
  /// When it was reached, in nanoseconds of `std::chrono::steady_clock`. Only for a timed marker that has been reached.
  virtual std::uint64_t time() = 0;
  virtual native_handle native() = 0;
};

/// A kernel made ready for one device.
class loaded_kernel {
public:
  virtual ~loaded_kernel() = default;
  /// Returns the private memory of one work-item. It may have to compile the kernel.
  virtual std::uint64_t query_private_bytes() { return private_bytes; }
  /// Returns the vendor's handle for it, which lives as long as this object. It may have to compile the kernel.
  virtual native_handle native() { return 0; }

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
  /// All the modules of the unit, which the indices in `code.alternatives` refer to.
  std::span<const std::string_view> modules;
  /// Calls `visit` with the code that such a device would run for each of the program's other kernels, until that
  /// returns false. It starts with those that follow `after`. What `visit` gets is valid only during the call. It may
  /// be null.
  void (*for_each_other)(const image::kernel& after, const selection::device_description& device,
                         const std::function<bool(const kernel_source&)>& visit) = nullptr;
};

/// The caller has checked it against the device's and the kernel's limits. Sizes are by axis (0 varies fastest), and
/// are never 0.
struct launch {
  loaded_kernel* kernel;
  /// The kernel's `argument_bytes`, then the values of its `image::constant_layout`. Not read after the call returns.
  const void* arguments;
  std::array<std::uint64_t, 3> global_size;
  std::array<std::uint64_t, 3> local_size; ///< Only for nd_range kernels.
  std::uint64_t local_bytes;
  const void* result = nullptr; ///< A hint that the kernel is long, and ends by writing here.
  /// All the work-groups must run at once. Only for a device that `launches_cooperatively`, and that holds so many.
  bool cooperative = false;
};

/// A copy of a box of bytes, in up to three dimensions. Each side is any memory of this back end, or plain host memory.
/// The two do not overlap.
struct transfer {
  void* destination;
  const void* source;
  std::array<std::uint64_t, 3> extent;              ///< Bytes in a row, rows, slices. None is 0.
  std::array<std::uint64_t, 2> destination_pitch{}; ///< Bytes from row to row, and from slice to slice.
  std::array<std::uint64_t, 2> source_pitch{};
};

// These are in graph.hpp.
class graph;
class native_capture;
struct graph_plan;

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
  /// Passes on a vendor-specific hint about shared memory. 0 withdraws all earlier advice, and unknown advice is
  /// ignored.
  virtual void advise(const void* /*memory*/, std::uint64_t /*bytes*/, int /*advice*/) {}
  /// Calls `enqueue` with the native queue, once earlier commands have reached it. What it enqueues there is one
  /// command. A copy of the function may be called later, on another thread. The host has no native queue.
  virtual void run_native(const std::function<void(native_handle)>& enqueue) { enqueue(native()); }
  /// Runs a graph that this stream's device made, as one command. The caller orders the runs of each graph.
  virtual void replay(const std::shared_ptr<const graph>& /*commands*/) {}
  /// Marks the end of all commands given so far, and makes sure that they start.
  virtual std::unique_ptr<marker> mark(bool timed) = 0;
  /// A timed marker for when the next command starts, after any compiling and other set-up that it needs. Only its
  /// `time` may be asked for, once a later marker has been reached.
  virtual std::unique_ptr<marker> mark_start() { return mark(true); }
  /// Holds later commands back until a marker of the same back end is reached. It does not block, and the caller may
  /// then destroy the marker. Returns false, having done nothing, if the driver cannot wait for that marker.
  virtual bool follow(marker& earlier) = 0;
  /// Waits for all commands given so far. Throws if one failed.
  virtual void finish() = 0;
  /// Returns the native queue. From now on, each command has reached that queue when the call that gives it returns.
  /// For threading, this counts as giving a command.
  virtual native_handle native() = 0;
  /// Undoes `native`, once the queue that gave the handle out is gone. This also counts as giving a command.
  virtual void reclaim() {}
  /// Whether the user is capturing the native queue into a graph, so that commands do not run now, but at each replay.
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
  /// A work-group that has started keeps running, even while others wait for it.
  bool work_group_independent_forward_progress = true;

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
  /// Returns null if there is not enough memory. Host and shared memory serve every device of the platform.
  virtual void* allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) = 0;
  /// The caller guarantees that no command uses the memory any more.
  virtual void release(memory_kind kind, void* memory, std::size_t bytes) = 0;
  /// A hint that a kernel is about to write a result here, which the host is then likely to read. It may be any memory.
  virtual void expect_host_read(const void* /*result*/) {}
  /// Compiling may be put off until the first launch. The caller keeps the result for as long as it launches the
  /// kernel.
  virtual std::unique_ptr<loaded_kernel> load(const kernel_source& source) = 0;
  /// How many work-groups of a kernel that it loaded one compute unit holds at once. The sizes are within the limits.
  virtual std::uint64_t groups_per_compute_unit(loaded_kernel& /*kernel*/, std::uint64_t /*items*/,
                                                std::uint64_t /*local_bytes*/) {
    return 1;
  }
  /// Whether it can promise to run as many work-groups at once as its compute units hold.
  virtual bool launches_cooperatively() { return false; }
  /// Creates a stream, or wraps the user's native queue if `adopted` is not 0.
  virtual std::unique_ptr<stream> open_stream(native_handle adopted) = 0;
  /// Creates a stream whose work-groups start before those of other streams, if the driver has priorities.
  virtual std::unique_ptr<stream> open_high_priority_stream() { return open_stream(0); }
  /// Prepares the commands for `stream::replay`, or returns null if the device has no quicker way to run them than one
  /// by one. `earlier` is null, or a graph that the result will replace, and which stays valid. This may have to
  /// compile, and so to wait for running kernels.
  virtual std::shared_ptr<const graph> make_graph(const graph_plan& /*plan*/, const graph* /*earlier*/) { return {}; }
  /// Whether these copies and fills may be in a graph. Some would make its replay wait for the work before them.
  virtual bool suits_graph(const graph_plan& /*plan*/) { return true; }
  /// Calls the function, and returns a graph of the native work that it describes. Returns null, without calling it, if
  /// the driver has no graphs.
  virtual std::shared_ptr<const graph> capture(const std::function<void(native_capture&)>& /*describe*/) { return {}; }
  virtual partition_support partitions() = 0;
  virtual std::vector<std::unique_ptr<device>> split(const partition& request) = 0;
  /// Returns the direct sub-device that is the user's native device or holds it, and sets `origin` to the partition
  /// that made it. Returns null if that device is no part of this one.
  virtual std::unique_ptr<device> adopt_part(native_handle /*native*/, partition& /*origin*/) { return nullptr; }
  /// The result lives as long as the device.
  virtual backends::interop& interop() = 0;
  /// Returns nothing if the driver does not report it.
  virtual std::optional<std::uint64_t> free_memory() { return {}; }
  /// Whether kernels here could use the device memory of `peer`, which is of the same back end.
  virtual bool can_access(device& /*peer*/, bool /*atomics*/) { return false; }
  /// Only for a peer that `can_access` allows.
  virtual void set_peer_access(device& /*peer*/, bool /*enabled*/) {}
  /// Null if its kernels sample images in software. The result lives as long as the device.
  virtual texture_units* textures() { return nullptr; }
};

} // namespace falx::backends
