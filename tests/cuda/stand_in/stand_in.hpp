#pragma once

// A stand-in for libcuda.so.1. Commands run at once. Memory, copies and fills work; a program's kernels do nothing.
//
//   STAND_IN_CUDA_GPUS=4        Like GPUs (default 1): UUIDs all a0, all a1...; PCI 0000:10:00.0, 0000:11:00.0...
//   STAND_IN_CUDA_LEVEL=75      Their compute capability (default 90).
//   STAND_IN_CUDA_VERSION=11040 The driver's (default 13000).
//   STAND_IN_CUDA_MIB=64        Each GPU's memory (default 80 GiB).
//   STAND_IN_CUDA_MACHINE=wsl   As under WSL 2, or on the Jetsons `orin` and `thor`. See machine.hpp.
//   STAND_IN_CUDA_PINNED_MIB=8  The most pinned memory (default: 1 GiB under WSL 2, and no limit elsewhere).
//   STAND_IN_CUDA_PTX=FOLDER    Each module that is loaded is written there.
//   STAND_IN_CUDA_COMPILE_MS=20 Each compile takes so much processor time (default 0). Machine code is refused.
//   STAND_IN_CUDA_FAIL=RULE     CALL[@N][=CODE]: every call of that name fails, or only the Nth. `*` is any call.
//                               The code is 999 unless given: "cuInit=803", "cuLaunchKernel@2=700", "*@17".
//   STAND_IN_CUDA_LOG=FILE      Lines are appended, each after the process id: "load", "context 2" (counted before
//                               masks), "module", "launch SYMBOL", "peer 0 1", "fail CALL", and at exit "live MEMORY
//                               STREAMS EVENTS MODULES", where the last number counts graphs too.
//   CUDA_VISIBLE_DEVICES        By index or UUID, as the real driver reads it.
//
// As the real driver does, it shuts down in an exit handler that cuInit registers.
// Launches, and the calls that record, query or wait for events and streams, share no lock between threads unless a
// failure, a held call or a prolonged kernel has been asked for. So the driver does not limit how launches scale.
// One stream at a time may be captured. A graph's nodes run in the latest order that its edges allow, which shows up a
// missing edge.
// A test that links the library may also use the functions below.

#include "backends/cuda/texture_declarations.hpp"
#include "image/ptx_abi.hpp"

#include <array>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace stand_in_cuda {

struct live_objects {
  long allocations = 0;
  long streams = 0;
  long events = 0;
  long modules = 0;
  long contexts = 0;
  long graphs = 0; ///< Executable ones too.

  bool operator==(const live_objects&) const = default;
};

struct launch {
  std::string symbol;
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> block_size;
  unsigned local_bytes;
  unsigned register_limit;
  falx::image::ptx_geometry geometry;
  unsigned first_argument_byte;
  bool early; ///< It may start before the kernel ahead of it has ended.
  std::string ptx;
};

struct texture {
  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampling;
};

/// What a live texture object was created with.
texture texture_of(std::uint64_t object);

live_objects live();
/// The launches since the last call. A thread forgets its older ones past a thousand.
std::vector<launch> take_launches();
/// How many of the program's kernels all threads have launched.
std::uint64_t launch_count();
/// Replaces STAND_IN_CUDA_FAIL, and counts calls from here. Empty for no failure.
void fail(const std::string& rule);
/// Whether that rule has made a call fail.
bool has_failed();
/// The registers that each thread of a kernel takes, unless it is compiled with a lower limit.
void set_kernel_registers(unsigned count);
/// By the times of events, each launch whose PTX holds that text takes an hour. Null for none.
void slow_down_kernels_with(const char* text);
/// The names of the calls since the last time, in order. A thread forgets its older ones past a hundred thousand.
std::vector<std::string> take_calls();

/// Makes the next call of that name block until `release_call`, with none of the driver's locks taken. Holding
/// "cuModuleLoadDataEx" stands for a slow compile, and "cuMemcpyAsync" for a slow copy. One call is held at a time.
void hold_next_call(const std::string& name);
/// Waits until some thread is blocked in that call.
void wait_until_held();
/// Lets the call go on, or cancels the request if no thread has made the call yet.
void release_call();

/// The next kernel runs until `end_kernel`. Queries and waits see that, but later commands still take effect at once.
void prolong_next_kernel();
/// Returns how many calls the real driver would have held up meanwhile, with one of its locks taken.
int end_kernel();

/// Returns what `record` did to memory through that stream, as a function that does it. It has not been done yet.
std::function<void()> capture(std::uintptr_t stream, const std::function<void()>& record);

/// Adds a node to the graph that is being captured, as a library does that allocates in the order of a stream.
void capture_allocation();

} // namespace stand_in_cuda
#pragma GCC visibility pop
