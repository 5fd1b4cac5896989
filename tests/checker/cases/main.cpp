// `cases` checks every case and its twin. `cases NAME` shows one case's report, and `cases NAME twin` runs its twin.

#include "case.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

void require(bool holds, int line) {
  if (holds) return;
  std::fprintf(stderr, "a wrong value on line %d\n", line);
  std::exit(1);
}

namespace {

struct outcome {
  std::string text;
  int status = 0;

  std::size_t count(const std::string& phrase) const {
    std::size_t found = 0;
    for (std::size_t at = 0; (at = text.find(phrase, at)) != text.npos; ++at) ++found;
    return found;
  }
};

[[noreturn]] void run(const test_case& chosen, bool faulty) {
  alarm(200);
  sycl::queue q(sycl::gpu_selector_v);
  chosen.run(q, faulty);
  std::exit(0);
}

outcome run_apart(const test_case& chosen, bool faulty) {
  int ends[2];
  require(pipe(ends) == 0 && std::fflush(stdout) == 0);
  const pid_t child = fork();
  if (child == 0) dup2(ends[1], STDERR_FILENO), run(chosen, faulty);
  close(ends[1]);
  outcome result;
  char block[4096];
  for (ssize_t size = 0; (size = read(ends[0], block, sizeof block)) > 0;) result.text.append(block, size);
  close(ends[0]);
  waitpid(child, &result.status, 0);
  return result;
}

bool passes(const test_case& each, bool faulty) {
  const outcome found = run_apart(each, faulty);
  const bool is_right = faulty ? WEXITSTATUS(found.status) == 66 && found.count("SUMMARY") == 1 &&
                                     found.count("SUMMARY: SYCL checker: " + std::string(each.kind) + " ") == 1 &&
                                     found.count(each.phrase) != 0
                               : found.status == 0 && found.text.empty();
  if (!is_right)
    std::printf("FAILED: %s%s, with status %#x:\n%s\n", each.name, faulty ? "" : "'s twin", found.status,
                found.text.c_str());
  return is_right;
}

} // namespace

int main(int argc, char** argv) {
  std::size_t failures = 0;
  std::size_t faults = 0;
  for (const test_case& each : all_cases) {
    if (argc > 1 && std::strcmp(argv[1], each.name) == 0) run(each, argc == 2);
    if (argc > 1) continue;
    faults += each.kind != nullptr;
    failures += (each.kind != nullptr && !passes(each, true)) + !passes(each, false);
  }
  std::printf("%zu faults and %zu correct programs: %zu wrong\n", faults, all_cases.size(), failures);
  return failures == 0 && faults != 0 ? 0 : 1;
}
