// Settings, the log, and the failures and held calls that tests ask for.

#include "state.hpp"

#include "journal.hpp"

namespace stand_in_cuda {
namespace {

stand_in::interference& requested() {
  static auto* const all = new stand_in::interference("STAND_IN_CUDA_FAIL");
  return *all;
}

CUresult interfere_with(std::string_view call) {
  const auto failure = static_cast<CUresult>(requested().meet(call));
  if (failure != CUDA_SUCCESS) log("fail " + std::string(call));
  return failure;
}

__attribute__((constructor)) void log_load() { log("load"); }

__attribute__((destructor)) void log_live_objects() {
  const live_objects& left = the_state().live;
  log("live " + std::to_string(left.allocations) + " " + std::to_string(left.streams) + " " +
      std::to_string(left.events) + " " + std::to_string(left.modules + left.graphs));
}

} // namespace

thread_local CUcontext current_context = nullptr;

state& the_state() {
  static auto* const all = new state;
  return *all;
}

std::uint64_t memory_bytes() { return static_cast<std::uint64_t>(setting("STAND_IN_CUDA_MIB", 80 << 10)) << 20; }

void log(const std::string& line) { stand_in::log_to("STAND_IN_CUDA_LOG", line); }

CUresult admit(std::string_view call, needs need) {
  if (the_state().shut_down) return CUDA_ERROR_DEINITIALIZED;
  note_call(call);
  if (const CUresult failure = interfere_with(call)) return failure;
  if (need != needs::nothing && !the_state().started) return CUDA_ERROR_NOT_INITIALIZED;
  if (need == needs::context && (current_context == nullptr || std::atomic_ref(current_context->references) == 0))
    return CUDA_ERROR_INVALID_CONTEXT;
  return CUDA_SUCCESS;
}

void fail(const std::string& rule) { requested().fail(rule); }
bool has_failed() { return requested().has_failed(); }
void hold_next_call(const std::string& name) { requested().hold_next_call(name); }
void wait_until_held() { requested().wait_until_held(); }
void release_call() { requested().release_call(); }
void prolong_next_kernel() { the_state().prolongs = true; }
int end_kernel() { return the_state().end_kernel(); }

live_objects live() {
  const std::scoped_lock lock(the_state().mutex);
  return the_state().live;
}

void set_kernel_registers(unsigned count) {
  const std::scoped_lock lock(the_state().mutex);
  the_state().kernel_registers = count;
}

} // namespace stand_in_cuda
