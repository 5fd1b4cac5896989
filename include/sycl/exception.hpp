#pragma once

#include <sycl/detail/hide_macros.inc>

#include <sycl/detail/export.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <type_traits>
#include <vector>

namespace sycl {

class context;

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

FALX_EXPORT const std::error_category& sycl_category() noexcept;
FALX_EXPORT std::error_code make_error_code(errc code) noexcept;

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class FALX_EXPORT exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& text);
  exception(std::error_code code, const char* text);
  exception(std::error_code code);
  exception(int value, const std::error_category& category, const std::string& text);
  exception(int value, const std::error_category& category, const char* text);
  exception(int value, const std::error_category& category);

  exception(context where, std::error_code code, const std::string& text);
  exception(context where, std::error_code code, const char* text);
  exception(context where, std::error_code code);
  exception(context where, int value, const std::error_category& category, const std::string& text);
  exception(context where, int value, const std::error_category& category, const char* text);
  exception(context where, int value, const std::error_category& category);

  exception(const exception&) noexcept = default;
  exception& operator=(const exception&) noexcept = default;
  ~exception() override;

  const std::error_code& code() const noexcept { return m_code; }
  const std::error_category& category() const noexcept { return m_code.category(); }
  const char* what() const noexcept override;

  bool has_context() const noexcept { return m_context != nullptr; }
  context get_context() const;

private:
  std::error_code m_code;
  // Shared, so that copying an exception cannot throw.
  std::shared_ptr<const std::string> m_text;
  std::shared_ptr<const context> m_context;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const value_type*;
  using const_iterator = const value_type*;

  exception_list() = default;
  explicit exception_list(std::vector<value_type> errors) : m_errors(std::move(errors)) {}

  size_type size() const { return m_errors.size(); }
  iterator begin() const { return m_errors.data(); }
  iterator end() const { return m_errors.data() + m_errors.size(); }

private:
  std::vector<value_type> m_errors;
};

using async_handler = std::function<void(exception_list)>;

} // namespace sycl

namespace falx::detail {

/// Throws the `sycl::exception` for this code. Headers call it because an inline `throw` generates much code at each
/// use.
[[noreturn]] FALX_EXPORT void raise(sycl::errc code, const char* text);

} // namespace falx::detail

#include <sycl/detail/restore_macros.inc>
