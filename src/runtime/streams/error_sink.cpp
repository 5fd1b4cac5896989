#include "runtime/streams/error_sink.hpp"

#include <cstdio>
#include <string>
#include <utility>

namespace falx::detail {
namespace {

std::string text_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& standard) {
    return standard.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

void print(const std::exception_ptr& error) {
  std::fprintf(stderr, "falx: unhandled asynchronous error: %s\n", text_of(error).c_str());
}

} // namespace

void error_sink::add(std::exception_ptr error, origin from) {
  const std::lock_guard lock(m_mutex);
  auto& errors = from == origin::device ? m_device_errors : m_host_errors;
  if (from == origin::device && !errors.empty() && text_of(errors.back()) == text_of(error)) return;
  if (m_closed) print(error);
  errors.push_back(std::move(error));
  m_any.store(true, std::memory_order_release);
}

void error_sink::throw_device_failure() {
  const std::lock_guard lock(m_mutex);
  if (m_device_errors.empty()) return;
  m_failure_known = true;
  m_any = !m_host_errors.empty();
  std::rethrow_exception(std::exchange(m_device_errors, {}).front());
}

std::vector<std::exception_ptr> error_sink::take() {
  const std::lock_guard lock(m_mutex);
  m_any = false;
  m_failure_known |= !m_device_errors.empty();
  auto errors = std::exchange(m_device_errors, {});
  errors.insert(errors.end(), m_host_errors.begin(), m_host_errors.end());
  m_host_errors.clear();
  return errors;
}

void error_sink::deliver() {
  if (!m_any.load(std::memory_order_acquire)) return;
  throw_unhandled();
  auto errors = take();
  if (errors.empty()) return;
  if (m_handler) return m_handler(sycl::exception_list(std::move(errors)));
  for (const auto& error : errors) print(error);
  std::terminate();
}

void error_sink::close() noexcept {
  bool already_failing = std::uncaught_exceptions() > 0;
  {
    const std::lock_guard lock(m_mutex);
    m_closed = true;
    already_failing |= m_failure_known;
  }
  try {
    deliver();
  } catch (...) {
    print(std::current_exception());
    if (!already_failing) std::terminate();
  }
}

} // namespace falx::detail
