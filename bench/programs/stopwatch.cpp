// Runs a command, and prints its seconds and its peak resident bytes. A child's peak counts the memory of the process
// that forked it, so this small program does the forking in place of Python.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int /*argc*/, char** argv) {
  const auto start = std::chrono::steady_clock::now();
  if (fork() == 0) {
    execv(argv[1], argv + 1);
    _exit(127);
  }
  int status = -1;
  rusage usage{};
  wait3(&status, 0, &usage);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%g %ld\n", taken.count(), usage.ru_maxrss * 1024);
  return status == 0 ? 0 : 1;
}
