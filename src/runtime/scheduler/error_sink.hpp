#pragma once

#include <sycl/backend.hpp>
#include <sycl/exception.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace falx::detail {

/// A queue's asynchronous errors. Its commands keep it, so it may outlive the queue.
class error_sink {
public:
  enum class origin : bool { host_task, device };

  error_sink(sycl::async_handler handler, sycl::backend of_queue) : backend(of_queue), m_handler(std::move(handler)) {}

  void add(std::exception_ptr error, origin from);

  /// For every wait. With no handler to tell later, a device's failure is thrown now: the results are wrong.
  void throw_unhandled() {
    if (m_any.load(std::memory_order_acquire) && !m_handler) throw_device_failure();
  }

  /// Passes the errors to the handler. The default one prints them and ends the program.
  void deliver();

  /// The queue is going: delivers what is here, and prints whatever comes later.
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
  /// The program has heard of a device's failure, which many drivers repeat at every later call.
  bool m_failure_known = false;
};

} // namespace falx::detail
