#pragma once

// Lowering runs on several threads, but only on those that the build can spare.

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/TimeProfiler.h>

#include <future>

namespace falx::lowering {

/// Runs `work` on a new thread, which Clang's -ftime-trace records if it records the caller.
template <typename Work> auto on_new_thread(Work work) {
  struct trace {
    bool is_on;
    explicit trace(bool on) : is_on(on) {
      if (is_on) llvm::timeTraceProfilerInitialize(/*TimeTraceGranularity=*/500, "falx");
    }
    trace(const trace&) = delete;
    trace& operator=(const trace&) = delete;
    ~trace() {
      if (is_on) llvm::timeTraceProfilerFinishThread();
    }
  };
  return std::async(std::launch::async, [work = std::move(work), is_traced = llvm::timeTraceProfilerEnabled()] {
    const trace traced(is_traced);
    return work();
  });
}

/// Calls `run` with each index below `count`, and returns when all calls have. They start in order. One is always
/// running, and each further one needs a job that the build can spare: see job_slots.hpp.
void run_within_jobs(std::size_t count, llvm::function_ref<void(std::size_t)> run);

} // namespace falx::lowering
