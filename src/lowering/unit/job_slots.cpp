#include "lowering/unit/job_slots.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <thread>

namespace falx::lowering {
namespace {

std::optional<ino_t> pipe_at(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode)) return std::nullopt;
  return status.st_ino;
}

/// Opens a jobserver that is given as "fifo:PATH", or as the two descriptors of a pipe. Make names those even to
/// commands for which it closes them, so by now the numbers may belong to other files.
int open_jobserver(llvm::StringRef given) {
  const auto path_of = [](llvm::StringRef descriptor) { return ("/proc/self/fd/" + descriptor).str(); };
  const bool is_named = given.consume_front("fifo:");
  const auto [reading, writing] = given.split(',');
  const std::string path = is_named ? given.str() : path_of(reading);
  if (!pipe_at(path) || (!is_named && pipe_at(path) != pipe_at(path_of(writing)))) return -1;
  return open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

/// The machine's runnable threads, apart from the caller.
unsigned others_running() {
  double average = 0;
  unsigned running = 1;
  std::ifstream("/proc/loadavg") >> average >> average >> average >> running;
  return std::max(running, 1U) - 1;
}

} // namespace

job_slots::job_slots() {
  const char* flags = std::getenv("MAKEFLAGS");
  llvm::StringRef jobserver;
  for (llvm::StringRef word : llvm::split(flags != nullptr ? flags : "", ' ')) {
    if (word.consume_front("--jobserver-auth=")) jobserver = word;
    if (unsigned jobs = 0; word.consume_front("-j") && llvm::to_integer(word, jobs)) m_build_jobs = jobs;
  }
  if (!jobserver.empty()) m_jobserver = open_jobserver(jobserver);
}

job_slots::~job_slots() {
  if (m_jobserver >= 0) close(m_jobserver);
}

bool job_slots::try_take() {
  const unsigned threads = m_tokens.size() + 1;
  if (threads >= llvm::hardware_concurrency().compute_thread_count()) return false;
  char token = '+';
  const bool is_spare = m_jobserver >= 0 ? read(m_jobserver, &token, 1) == 1
                                         : std::max(threads, others_running()) <
                                               m_build_jobs.value_or(std::thread::hardware_concurrency());
  if (is_spare) m_tokens.push_back(token);
  return is_spare;
}

void job_slots::give_back() {
  // The pipe has room, since the token came from it.
  if (m_jobserver >= 0) std::ignore = write(m_jobserver, &m_tokens.back(), 1);
  m_tokens.pop_back();
}

} // namespace falx::lowering
