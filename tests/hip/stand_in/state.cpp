// Errors, the record of calls, and what tests ask for.

#include "state.hpp"

namespace stand_in_hip {
namespace {

thread_local hipError_t last_error = hipSuccess;

__attribute__((constructor)) void log_load() { log("load"); }

} // namespace

thread_local int current_device = 0;

state& the_state() {
  static auto* const all = new state;
  return *all;
}

void log(const std::string& line) { stand_in::log_to("STAND_IN_HIP_LOG", line); }

std::uint64_t memory_bytes() { return static_cast<std::uint64_t>(setting("STAND_IN_HIP_MIB", 64 << 10)) << 20; }

void note_argument(long value) { the_state().calls.back() += " " + std::to_string(value); }

hipError_t noted(hipError_t result) {
  if (result != hipSuccess && result != hipErrorNotReady) last_error = result;
  return result;
}

hipError_t admit(const char* call) {
  if (the_state().shut_down) return hipErrorDeinitialized;
  const auto failure = static_cast<hipError_t>(the_state().requested.meet(call));
  if (failure != hipSuccess) log(std::string("fail ") + call);
  const std::scoped_lock lock(the_state().mutex);
  if (the_state().calls.size() == 10'000) the_state().calls.clear();
  the_state().calls.emplace_back(call);
  return noted(failure);
}

hipError_t in_stream(hipStream_t stream, const std::function<void()>& effect) {
  if (stream != nullptr && !the_state().streams.contains(stream)) return noted(hipErrorInvalidHandle);
  stream != nullptr&& stream == the_state().captured ? the_state().captured_effects.push_back(effect) : effect();
  return hipSuccess;
}

std::function<void()> capture(std::uintptr_t stream, const std::function<void()>& record) {
  the_state().captured = reinterpret_cast<hipStream_t>(stream);
  record();
  the_state().captured = nullptr;
  return [effects = std::exchange(the_state().captured_effects, {})] {
    for (const auto& effect : effects) effect();
  };
}

long live_objects() {
  const std::scoped_lock lock(the_state().mutex);
  return static_cast<long>(the_state().allocations.size() + the_state().streams.size()) +
         the_state().events_and_modules;
}

std::vector<std::string> take_calls() {
  const std::scoped_lock lock(the_state().mutex);
  return std::exchange(the_state().calls, {});
}

void fail(const std::string& rule) { the_state().requested.fail(rule); }
bool has_failed() { return the_state().requested.has_failed(); }
void hold_next_call(const std::string& name) { the_state().requested.hold_next_call(name); }
void wait_until_held() { the_state().requested.wait_until_held(); }
void release_call() { the_state().requested.release_call(); }
void prolong_next_kernel() { the_state().prolongs = true; }
int end_kernel() { return the_state().end_kernel(); }

} // namespace stand_in_hip

hipError_t hipGetLastError() { return std::exchange(stand_in_hip::last_error, hipSuccess); }

const char* hipGetErrorName(hipError_t result) {
#define NAME(name, value)                                                                                              \
  if (result == name) return #name;
  FALX_HIP_ERRORS(NAME)
#undef NAME
  return "hipErrorUnknown";
}
