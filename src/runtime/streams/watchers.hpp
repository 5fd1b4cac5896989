#pragma once

#include "runtime/streams/task.hpp"

#include <deque>
#include <functional>
#include <mutex>

namespace falx::detail {

/// Functions to call when tasks of one stream have finished. One host thread waits for all of them, in turn.
class watchers {
public:
  void add(const task_ptr& target, std::function<void()> then);

private:
  struct watcher {
    task_ptr target;
    std::function<void()> then;
  };

  void serve();

  std::mutex m_mutex;
  std::deque<watcher> m_waiting;
  bool m_is_served = false;
};

} // namespace falx::detail
