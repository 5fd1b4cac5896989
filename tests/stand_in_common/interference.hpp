#pragma once

// What the stand-ins of CUDA and HIP share: their settings, their log, and the failures and held calls that tests ask
// for. Each library has its own copy of the state.

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <unistd.h>

namespace stand_in {

inline long setting(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr && *text != '\0' ? std::stol(text) : otherwise;
}

/// Appends the line, after the process id, to the file that the variable names.
inline void log_to(const char* variable, const std::string& line) {
  const char* path = std::getenv(variable);
  std::FILE* file = path != nullptr ? std::fopen(path, "ae") : nullptr;
  if (file == nullptr) return;
  std::fprintf(file, "%d %s\n", getpid(), line.c_str());
  std::fclose(file);
}

/// What a test wants done to the coming calls.
class interference {
public:
  /// The variable holds the first rule.
  explicit interference(const char* variable) {
    if (const char* text = std::getenv(variable)) fail(text);
  }

  /// Blocks if the call is to be held. Returns the code that it must fail with, or 0.
  unsigned meet(std::string_view call) {
    if (!m_any) return 0;
    std::unique_lock lock(m_mutex);
    if (m_call_to_hold == call) {
      set_hold({}, true);
      m_hold_changed.wait(lock, [&] { return !m_holding; });
    }
    if ((m_rule.call != call && m_rule.call != "*") || (++m_rule.seen != m_rule.at && m_rule.at != 0)) return 0;
    m_rule.fired = true;
    return m_rule.code;
  }

  /// Takes CALL[@N][=CODE], and counts calls from here.
  void fail(const std::string& text) {
    const std::scoped_lock lock(m_mutex);
    m_rule = {text.substr(0, text.find_first_of("@="))};
    if (const auto at = text.find('@'); at != std::string::npos) m_rule.at = std::stol(text.substr(at + 1));
    if (const auto is = text.find('='); is != std::string::npos) m_rule.code = std::stoul(text.substr(is + 1));
    update();
  }

  bool has_failed() {
    const std::scoped_lock lock(m_mutex);
    return m_rule.fired;
  }

  void hold_next_call(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    set_hold(name, m_holding);
  }

  void wait_until_held() {
    std::unique_lock lock(m_mutex);
    m_hold_changed.wait(lock, [&] { return m_holding; });
  }

  void release_call() {
    const std::scoped_lock lock(m_mutex);
    set_hold({}, false);
  }

private:
  struct failure_rule {
    std::string call;
    long at = 0;         ///< 0 for every time.
    unsigned code = 999; ///< Both drivers' unknown error.
    long seen = 0;
    bool fired = false;
  };

  void update() { m_any = !m_rule.call.empty() || !m_call_to_hold.empty(); }

  void set_hold(const std::string& next, bool holding) {
    m_call_to_hold = next;
    m_holding = holding;
    update();
    m_hold_changed.notify_all();
  }

  std::atomic<bool> m_any = false; ///< While this is false, calls do not take the mutex, which guards the rest.
  std::mutex m_mutex;
  failure_rule m_rule;
  std::string m_call_to_hold;
  bool m_holding = false;
  std::condition_variable m_hold_changed;
};

} // namespace stand_in
