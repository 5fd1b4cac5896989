#include "backends/host/threads.hpp"
#include "errors/fail.hpp"

#include <pthread.h>

#include <csignal>
#include <cstring>
#include <memory>

namespace falx::backends::host {
namespace {

using thread_body = std::function<void()>;

void* run_thread(void* argument) {
  const std::unique_ptr<thread_body> body(static_cast<thread_body*>(argument));
  pthread_setname_np(pthread_self(), "falx worker");
  (*body)();
  return nullptr;
}

/// Returns every signal except those that a thread's own faults, or a profiler, raise in it.
sigset_t asynchronous_signals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF}) sigdelset(&signals, own);
  return signals;
}

} // namespace

void start_thread(const cpu_list& home, std::function<void()> body) {
  auto argument = std::make_unique<thread_body>([home, body = std::move(body)] {
    keep_thread_to(home);
    body();
  });

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kernel_stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const sigset_t blocked = asynchronous_signals();
  sigset_t own_mask;
  pthread_sigmask(SIG_SETMASK, &blocked, &own_mask);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run_thread, argument.get());
  pthread_sigmask(SIG_SETMASK, &own_mask, nullptr);
  pthread_attr_destroy(&attributes);

  if (error != 0)
    fail(sycl::errc::runtime,
         "cannot start a thread for the host device: {}. Raise the limits on threads and "
         "address space (ulimit -u, ulimit -v), or run on fewer cores (taskset)",
         std::strerror(error));
  static_cast<void>(argument.release());
}

} // namespace falx::backends::host
