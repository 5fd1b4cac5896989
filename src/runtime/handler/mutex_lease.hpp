#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace falx::detail {

/// Keeps the user's mutexes locked from one host task to a later one. A mutex must be unlocked by the thread that
/// locked it, so a thread of the lease's own holds them. Destroying the lease also ends it.
class mutex_lease {
public:
  explicit mutex_lease(std::vector<std::mutex*> mutexes);
  mutex_lease(const mutex_lease&) = delete;
  ~mutex_lease() { end(); }

  /// Returns once all are locked. Throws if its thread cannot start.
  void begin();
  /// Returns once all are unlocked.
  void end();

private:
  struct signals;

  std::vector<std::mutex*> m_mutexes;
  std::shared_ptr<signals> m_signals;
};

} // namespace falx::detail
