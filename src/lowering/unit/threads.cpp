#include "lowering/unit/threads.hpp"

#include "lowering/unit/job_slots.hpp"

#include <condition_variable>
#include <mutex>
#include <vector>

namespace falx::lowering {

void run_within_jobs(std::size_t count, llvm::function_ref<void(std::size_t)> run) {
  // Nothing announces that another process has left a core idle, so the slots are asked again at this interval.
  constexpr std::chrono::milliseconds interval(10);
  job_slots slots;
  std::mutex mutex;
  std::condition_variable ended;
  unsigned running = 0;
  std::vector<std::future<void>> threads;

  const auto run_and_leave = [&](std::size_t index) {
    run(index);
    const std::scoped_lock lock(mutex);
    if (--running != 0) slots.give_back();
    ended.notify_one();
  };
  std::unique_lock lock(mutex);
  for (std::size_t index = 0; index < count; ++index) {
    while (running != 0 && !slots.try_take()) ended.wait_for(lock, interval);
    ++running;
    threads.push_back(on_new_thread([&, index] { run_and_leave(index); }));
  }
  ended.wait(lock, [&] { return running == 0; });
}

} // namespace falx::lowering
