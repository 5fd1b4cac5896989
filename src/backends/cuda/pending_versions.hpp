#pragma once

#include "backends/cuda/compilation.hpp"

#include <functional>
#include <list>
#include <mutex>

namespace falx::backends::cuda {

/// The versions of one GPU's kernels that are being compiled in the background, or that wait to be loaded. No launch
/// needs them: each only takes the place of slower code. Any thread may call any member.
class pending_versions {
public:
  using installer = std::function<void(const std::shared_ptr<compiled_ptx>&)>;

  enum class state : std::uint8_t { nothing_to_do, compiling, ready };

  explicit pending_versions(context& where) : m_context(where) {}
  ~pending_versions() { compilation::end_all(m_context); }

  /// It takes no lock, and writes nothing.
  bool any_pending() const { return m_any.load(std::memory_order_relaxed); }
  /// Whether the GPU has had few enough versions so far. That bounds the memory that they take.
  bool has_room() const { return m_total.load(std::memory_order_relaxed) < most_versions; }

  /// `install` loads the job's code and puts it to use. It is not called if the job fails.
  void add(const void* owner, std::shared_ptr<compilation> job, installer install);
  /// Once this returns, none of the owner's installers runs.
  void withdraw(const void* owner) noexcept;

  state present_state();
  /// Installs those that are ready. Call it through the load gate.
  void install_ready();
  /// Makes the state `nothing_to_do` for a while, because the GPU did not become idle. The while doubles each time.
  void postpone();

private:
  using clock = std::chrono::steady_clock;

  static constexpr unsigned most_versions = 4096;
  static constexpr std::chrono::milliseconds shortest_rest{100};
  static constexpr std::chrono::milliseconds longest_rest{60'000};

  struct version {
    const void* owner;
    std::shared_ptr<compilation> job;
    installer install;
  };

  context& m_context;
  std::atomic<bool> m_any = false;
  std::atomic<unsigned> m_total = 0;
  std::atomic<clock::time_point> m_rest_end{};
  std::mutex m_mutex;
  std::list<version> m_versions;
  std::chrono::milliseconds m_next_rest = shortest_rest;
};

} // namespace falx::backends::cuda
