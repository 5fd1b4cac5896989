#pragma once

// Decides whether a compiler may use one more thread than the one that the build gave it.
//
// If the build has a jobserver that this process can reach, as GNU Make and Cargo have, each further thread holds one
// of its tokens. Otherwise a thread starts only while the machine has fewer runnable threads than the build has jobs.
// That is the number after -j in MAKEFLAGS, or else the number of processors.

#include <optional>
#include <string>

namespace falx::lowering {

class job_slots {
public:
  job_slots();
  job_slots(const job_slots&) = delete;
  job_slots& operator=(const job_slots&) = delete;
  ~job_slots();

  /// Never waits.
  bool try_take();
  void give_back();

private:
  int m_jobserver = -1;
  std::optional<unsigned> m_build_jobs;
  std::string m_tokens; ///< One for each slot that is taken. The jobserver must get the same bytes back.
};

} // namespace falx::lowering
