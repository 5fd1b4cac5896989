#pragma once

#include "backends/cuda/declarations.hpp"
#include "machine.hpp"
#include "stand_in.hpp"
#include "stand_in_common/driver_state.hpp"
#include "stand_in_common/interference.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string_view>

struct CUctx_st {
  int gpu = 0;        ///< Counted before masks.
  int references = 0; ///< Written under the lock, and read without it through std::atomic_ref.
  std::uint64_t used_bytes = 0;
  std::vector<CUcontext> peers;
};

namespace stand_in_cuda {

struct allocation {
  std::size_t bytes;
  CUmemorytype type;
  bool managed;
  CUcontext owner;
};

struct state : stand_in::driver_state {
  alignas(falx::support::false_sharing_bytes) std::atomic<bool> started = false;
  std::atomic<CUstream> captured = nullptr;
  std::atomic<const char*> slow_text = nullptr;

  alignas(falx::support::false_sharing_bytes) std::vector<CUctx_st> visible; ///< By CUdevice.
  std::map<CUdeviceptr, allocation> allocations;
  std::uint64_t pinned_bytes = 0;
  live_objects live;
  unsigned kernel_registers = 32;
  std::set<std::string> texts; ///< Symbols and PTX, kept for good so that the journal can point to them.
};

state& the_state();
extern thread_local CUcontext current_context;

using stand_in::setting;
std::uint64_t memory_bytes();
void log(const std::string& line);

/// Describes an array's side of a copy as the memory behind it.
CUDA_MEMCPY3D::side linear_side(CUDA_MEMCPY3D::side side);

inline bool is_busy(CUstream stream) { return the_state().is_busy(stream); }
inline void prolong_if_asked(CUstream stream) { the_state().prolong_if_asked(stream); }
inline void wait_for_kernel() { the_state().wait_for_kernel(); }
/// Applies the effect now or, if the stream is being captured, makes it a node of the graph.
CUresult in_stream(CUstream stream, const std::function<void()>& effect);
/// Gives what a graph's node for that kernel does, unless the launch is invalid.
CUresult make_kernel_effect(const CUDA_KERNEL_NODE_PARAMS& kernel, std::function<void()>& effect);

enum class needs : std::uint8_t { nothing, start, context };

/// Notes the call, and blocks if it is to be held. Returns the failure that the rule or a misuse gives it, or
/// CUDA_SUCCESS. `call` must outlive the process's use of the driver.
CUresult admit(std::string_view call, needs need);

} // namespace stand_in_cuda

/// Begins a driver function that takes no lock.
#define ENTER_UNLOCKED(need)                                                                                           \
  if (const CUresult refusal = stand_in_cuda::admit(__func__, stand_in_cuda::needs::need)) return refusal

/// Begins a driver function that holds the lock until it returns.
#define ENTER(need)                                                                                                    \
  ENTER_UNLOCKED(need);                                                                                                \
  const std::scoped_lock lock(stand_in_cuda::the_state().mutex)

/// Begins one that releases an object. That happens even if the call is to fail, so that leaks are the caller's own.
#define ENTER_RELEASE()                                                                                                \
  const CUresult outcome = stand_in_cuda::admit(__func__, stand_in_cuda::needs::start);                                \
  const std::scoped_lock lock(stand_in_cuda::the_state().mutex)
