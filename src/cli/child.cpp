#include "cli/child.hpp"

#include "errors/fail.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace falx::cli {
namespace {

constexpr int forwarded_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM,
                                     SIGABRT, SIGPIPE, SIGXCPU, SIGCONT, SIGURG,  SIGWINCH};

std::atomic<pid_t> supervised{0};

[[noreturn]] void fail_to_start(const std::string& name) {
  fail(sycl::errc::runtime, "cannot start {}: {}", name, std::generic_category().message(errno));
}

/// Starts the command, after `prepare` has run in the child.
pid_t start(const std::vector<std::string>& command, const variable_list& variables, const auto& prepare) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  // With this signal ignored, the kernel would discard the child's status.
  const auto inherited = std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) fail_to_start(command.front());
  if (child > 0) return child;

  std::signal(SIGCHLD, inherited);
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  prepare();
  execvp(words.front(), words.data());
  const int error = errno;
  std::fprintf(stderr, "falx: cannot run %s: %s\n", words.front(), std::strerror(error));
  _exit(error == ENOENT ? 127 : 126);
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void forward(int signal, siginfo_t* sender, void* /*context*/) {
  // The terminal signals the whole process group, so the command has that signal already. A hang-up is the exception:
  // it may reach the session's leader alone.
  const int error = errno;
  if (sender->si_code != SI_KERNEL || signal == SIGHUP) kill(supervised, signal);
  errno = error;
}

[[noreturn]] void end_as(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
  _exit(128 + WTERMSIG(status));
}

} // namespace

std::string output_of(const std::vector<std::string>& command, const variable_list& variables) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail_to_start(command.front());
  const pid_t child = start(command, variables, [&] { dup2(ends[1], STDOUT_FILENO); });
  close(ends[1]);
  std::string output;
  char block[4096];
  for (ssize_t count = 0; (count = read(ends[0], block, sizeof block)) > 0;) output.append(block, count);
  close(ends[0]);
  if (wait_for(child) != 0) fail(sycl::errc::runtime, "{} failed on {}", command.front(), command.back());
  return output;
}

void supervise(const std::vector<std::string>& command, const variable_list& variables) {
  // Block the signals until there is a handler that can forward them to the child.
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  for (const int signal : forwarded_signals) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &before);

  const pid_t parent = getpid();
  supervised = start(command, variables, [&] {
    // The claims end with the parent, so the command must not outlive it.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  });

  struct sigaction action{};
  action.sa_sigaction = forward;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : forwarded_signals) sigaction(signal, &action, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  end_as(wait_for(supervised));
}

} // namespace falx::cli
