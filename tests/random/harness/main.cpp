// The main function of every generated program: `PROGRAM [TARGET...]`, by default all that it was built for.
//
// It prints a line for each kernel on each device, with tabs between the verdict ("right", "skipped" or "FAILED"), the
// device, the seed and the reason. Kernels run in a child process, so that the rest still run after a crash or a hang.

#include "trial.hpp"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace falx::fuzz {
namespace {

/// Shared with the child. A trial is one kernel on one device.
struct progress {
  std::size_t trial;
  char device[64];
  bool running;
  bool failed;
};

void report(const char* verdict, const progress& at, const std::string& reason) {
  const u64 seed = subjects()[at.trial % subjects().size()].seed;
  std::printf("%s\t%s\t%s\t%s\n", verdict, at.device, std::to_string(seed).c_str(), reason.c_str());
  std::fflush(stdout);
}

sycl::backend backend_of(std::string_view target) {
  if (target == "hip") return sycl::backend::hip;
  return target == "cuda" ? sycl::backend::cuda : target == "opencl" ? sycl::backend::opencl : sycl::backend::host;
}

std::vector<sycl::device> devices_for(const std::string& target) {
  const sycl::backend backend = backend_of(target);
  const bool is_level = backend == sycl::backend::host;
  if (is_level) setenv("FALX_HOST_LEVEL", target.c_str(), 1);
  // Hide the other back ends, so that no time goes to starting them. A value that the user has set is kept.
  setenv("ONEAPI_DEVICE_SELECTOR", ((is_level ? "host" : target) + ":*").c_str(), 0);
  std::vector<sycl::device> devices = sycl::device::get_devices();
  std::erase_if(devices, [&](const sycl::device& each) {
    return each.get_backend() != backend ||
           (is_level && each.get_info<sycl::info::device::version>().find(target) == std::string::npos);
  });
  return devices;
}

/// A kernel that spins is stopped by its processor time, which a busy machine does not stretch. Drivers need more, as
/// they compile.
void limit_time(sycl::backend backend) {
  const itimerval limit{.it_value = {.tv_sec = backend == sycl::backend::host ? 4 : 60}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  alarm(240);
}

void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() != 0) std::rethrow_exception(*errors.begin());
}

/// Runs the trials from `at.trial` on. An exception ends the process, because it may leave the device unusable.
void run_trials(const std::string& target, progress& at) {
  const std::vector<sycl::device> devices = devices_for(target);
  const std::size_t count = subjects().size();
  for (; devices.empty() && at.trial < count; ++at.trial) report("skipped", at, "there is no such device here");
  for (std::size_t index = at.trial / count; index < devices.size(); ++index) {
    if (index != 0) std::snprintf(at.device, sizeof at.device, "%s:%zu", target.c_str(), index);
    sycl::queue q(devices[index], rethrow_first, sycl::property::queue::in_order());
    workspace memory(q);
    for (; at.trial < (index + 1) * count; ++at.trial) {
      const subject& kernel = subjects()[at.trial % count];
      if (const std::string reason = reason_to_skip(kernel, devices[index]); !reason.empty()) {
        report("skipped", at, reason);
        continue;
      }
      limit_time(q.get_backend());
      at.running = true;
      try {
        const std::string fault = try_kernel(kernel, q, memory);
        report(fault.empty() ? "right" : "FAILED", at, fault);
        at.failed |= !fault.empty();
      } catch (const std::exception& error) {
        const std::string_view text = error.what();
        report("FAILED", at, "exception: " + std::string(text.substr(0, text.find('\n'))));
        std::_Exit(EXIT_FAILURE);
      }
      at.running = false;
    }
  }
}

/// Returns whether no kernel failed.
bool run_target(const std::string& target, progress& at) {
  at = {};
  std::snprintf(at.device, sizeof at.device, "%s", target.c_str());
  for (;; ++at.trial) {
    at.running = false;
    const pid_t child = fork();
    if (child == 0) {
      run_trials(target, at);
      std::exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      std::perror("could not run a child process");
      return false;
    }
    if (status == 0) return !at.failed;
    at.failed = true;
    if (WIFSIGNALED(status)) {
      const int signal = WTERMSIG(status);
      report("FAILED", at,
             signal == SIGPROF || signal == SIGALRM ? "hang" : std::string("crash: ") + strsignal(signal));
    }
    if (!at.running) return false;
  }
}

} // namespace
} // namespace falx::fuzz

int main(int argc, char** argv) {
  using namespace falx::fuzz;
  void* shared = mmap(nullptr, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) {
    std::perror("could not map memory");
    return EXIT_FAILURE;
  }
  bool passed = true;
  for (const char* target : argc > 1 ? std::span<const char* const>(argv + 1, argc - 1) : built_targets())
    passed &= run_target(target, *static_cast<progress*>(shared));
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
