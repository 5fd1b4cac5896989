#include "cli/child.hpp"

#include "errors/fail.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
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
#include <thread>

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

/// Call this in the child.
void die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
}

/// Returns the child's status, or nothing if it has not ended in time.
std::optional<int> wait_for(pid_t child, std::chrono::milliseconds limit) {
  constexpr std::chrono::milliseconds step(2);
  int status = 0;
  for (; waitpid(child, &status, WNOHANG) != child; limit -= step) {
    if (limit < step) return {};
    std::this_thread::sleep_for(step);
  }
  return status;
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

child_process::child_process(const std::vector<std::string>& command, const variable_list& variables)
    : m_errors(memfd_create("errors", MFD_CLOEXEC)) {
  int ends[2];
  if (m_errors < 0 || pipe2(ends, O_CLOEXEC) != 0) fail_to_start(command.front());
  m_output = ends[0];
  const pid_t parent = getpid();
  m_id = start(command, variables, [&] {
    die_with(parent);
    dup2(ends[1], STDOUT_FILENO);
    dup2(m_errors, STDERR_FILENO);
  });
  close(ends[1]);
}

child_process::~child_process() {
  if (m_id != 0) stop();
  close(m_output);
  close(m_errors);
}

std::optional<std::string> child_process::read_line(std::chrono::milliseconds limit) {
  using clock = std::chrono::steady_clock;
  for (const auto deadline = clock::now() + limit; m_unread.find('\n') == m_unread.npos;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - clock::now()).count();
    if (m_has_closed_output || left <= 0) return {};
    pollfd source{m_output, POLLIN};
    if (poll(&source, 1, static_cast<int>(std::min<long>(left, 1000))) <= 0) continue;
    char block[4096];
    const ssize_t count = read(m_output, block, sizeof block);
    m_has_closed_output = count <= 0;
    if (count > 0) m_unread.append(block, count);
  }
  std::string line = m_unread.substr(0, m_unread.find('\n'));
  m_unread.erase(0, line.size() + 1);
  return line;
}

std::string child_process::errors() const {
  std::string text;
  char block[4096];
  for (ssize_t count = 0; (count = pread(m_errors, block, sizeof block, static_cast<off_t>(text.size()))) > 0;)
    text.append(block, count);
  return text;
}

// Each wait is bounded, because a process that is stuck inside a GPU's kernel driver does not even end when it is
// killed.
std::string child_process::stop() {
  constexpr std::chrono::seconds patience(3);
  const pid_t id = std::exchange(m_id, 0);
  std::optional<int> status = m_has_closed_output ? wait_for(id, patience) : std::nullopt;
  if (!status) {
    kill(id, SIGKILL);
    status = wait_for(id, patience);
  }
  if (!status) return "would not end";
  if (WIFEXITED(*status)) return fmt::format("ended with status {}", WEXITSTATUS(*status));
  return fmt::format("died of signal {} ({})", WTERMSIG(*status), strsignal(WTERMSIG(*status)));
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
    die_with(parent);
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
