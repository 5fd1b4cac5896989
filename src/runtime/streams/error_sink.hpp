#pragma once

#include "support/false_sharing.hpp"

#include <sycl/backend.hpp>
#include <sycl/exception.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace falx::detail {

/// Collects a queue's asynchronous errors. Each of the queue's tasks counts a reference to it, so it may outlive the
/// queue, and it shares no cache line with another queue's.
class alignas(support::false_sharing_bytes) error_sink {
public:
  enum class origin : bool { host_task, device };

  error_sink(sycl::async_handler handler, sycl::backend of_queue) : backend(of_queue), m_handler(std::move(handler)) {}

  void add(std::exception_ptr error, origin from);

  /// Throws a device's failure if the queue has no handler. Every wait calls this, since the results are then wrong.
  void throw_unhandled() {
    if (m_any.load(std::memory_order_acquire) && !m_handler) throw_device_failure();
  }

  /// Passes the errors to the handler. The default one prints them and ends the program.
  void deliver();

  /// Delivers the errors as the queue is destroyed. Any that come later are printed.
  void close() noexcept;

  const sycl::backend backend;

private:
  void throw_device_failure();
  std::vector<std::exception_ptr> take();

  const sycl::async_handler m_handler;
  std::mutex m_mutex;
  std::vector<std::exception_ptr> m_host_errors;
  std::vector<std::exception_ptr> m_device_errors;
  std::atomic<bool> m_any = false;
  bool m_closed = false;
  /// Whether the program has been told of a device's failure, which many drivers repeat at every later call.
  bool m_failure_known = false;
};

} // namespace falx::detail
