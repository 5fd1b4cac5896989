#pragma once

#include "backends/hip/declarations.hpp"
#include "stand_in.hpp"
#include "stand_in_common/driver_state.hpp"
#include "stand_in_common/interference.hpp"

#include <map>
#include <set>

/// A GPU.
struct ihipCtx_t {
  int number = 0; ///< Counted before masks.
  std::string target_id;
  bool is_apu = false;
  std::string unique_id;
  std::uint64_t used_bytes = 0;
  std::set<int> peers;
};

namespace stand_in_hip {

using stand_in::setting;

enum class place : std::uint8_t { device, managed, pinned };

struct allocation {
  std::size_t bytes;
  place kind;
  int device;
};

struct state : stand_in::driver_state {
  stand_in::interference requested{"STAND_IN_HIP_FAIL"};
  bool started = false;
  std::vector<ihipCtx_t> visible; ///< By ordinal.
  std::map<std::uintptr_t, allocation> allocations;
  std::map<hipStream_t, int> streams; ///< With the GPU of each.
  long events_and_modules = 0;
  std::vector<std::string> calls;
  hipStream_t captured = nullptr;
  std::vector<std::function<void()>> captured_effects;
};

state& the_state();
extern thread_local int current_device;

void log(const std::string& line);
std::uint64_t memory_bytes();
/// Adds a number to the name of the latest call, as in "hipMemAdvise 1".
void note_argument(long value);
/// Returns the result, and keeps a failure for `hipGetLastError`, as ROCm 7 does.
hipError_t noted(hipError_t result);
/// Notes the call, and blocks if it is to be held. Returns the failure that the rule gives it, or hipSuccess.
hipError_t admit(const char* call);
/// Applies the effect now or, if the stream is being captured, keeps it for the replay.
hipError_t in_stream(hipStream_t stream, const std::function<void()>& effect);

} // namespace stand_in_hip

/// Begins a function that does not hold the lock.
#define ENTER_UNLOCKED()                                                                                               \
  if (const hipError_t refusal = stand_in_hip::admit(__func__)) return refusal

/// Begins a function that holds the lock until it returns.
#define ENTER()                                                                                                        \
  ENTER_UNLOCKED();                                                                                                    \
  const std::scoped_lock lock(stand_in_hip::the_state().mutex)

/// Begins one that releases an object. That happens even if the call is to fail, so that leaks are the caller's own.
#define ENTER_RELEASE()                                                                                                \
  const hipError_t outcome = stand_in_hip::admit(__func__);                                                            \
  const std::scoped_lock lock(stand_in_hip::the_state().mutex)
