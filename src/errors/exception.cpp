#include "errors/fail.hpp"

#include <sycl/detail/legacy_exceptions.hpp>

#include <array>

namespace sycl {
namespace {

class category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    static constexpr std::array texts{"success",
                                      "runtime error",
                                      "kernel error",
                                      "accessor error",
                                      "invalid nd_range",
                                      "event error",
                                      "invalid kernel argument",
                                      "build error",
                                      "invalid use of the SYCL interface",
                                      "memory allocation failed",
                                      "platform error",
                                      "profiling error",
                                      "feature not supported",
                                      "kernel not supported by the device",
                                      "back end mismatch"};
    const auto index = static_cast<std::size_t>(value);
    return index < texts.size() ? texts[index] : "unknown SYCL error";
  }
};

} // namespace

const std::error_category& sycl_category() noexcept {
  // It is never destroyed, because static destructors throw and catch exceptions too.
  [[clang::no_destroy]] static const category instance;
  return instance;
}

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

exception::exception(std::error_code code, const std::string& text)
    : m_code(code), m_text(std::make_shared<const std::string>(text)) {}
exception::exception(std::error_code code, const char* text) : exception(code, std::string(text ? text : "")) {}
exception::exception(std::error_code code) : exception(code, code.message()) {}
exception::exception(int value, const std::error_category& category, const std::string& text)
    : exception({value, category}, text) {}
exception::exception(int value, const std::error_category& category, const char* text)
    : exception({value, category}, text) {}
exception::exception(int value, const std::error_category& category) : exception(std::error_code{value, category}) {}
exception::~exception() = default;

const char* exception::what() const noexcept { return m_text->c_str(); }

} // namespace sycl

namespace falx {

void detail::raise(sycl::errc code, const char* text) {
  using enum sycl::errc;
  namespace legacy = legacy_exceptions;
  switch (code) {
  case kernel:
  case kernel_not_supported: throw legacy::kernel_error(code, text);
  case accessor: throw legacy::accessor_error(code, text);
  case nd_range: throw legacy::nd_range_error(code, text);
  case event: throw legacy::event_error(code, text);
  case kernel_argument: throw legacy::invalid_parameter_error(code, text);
  case build: throw legacy::compile_program_error(code, text);
  case invalid: throw legacy::invalid_object_error(code, text);
  case memory_allocation: throw legacy::memory_allocation_error(code, text);
  case platform: throw legacy::platform_error(code, text);
  case profiling: throw legacy::profiling_error(code, text);
  case feature_not_supported: throw legacy::feature_not_supported(code, text);
  default: throw legacy::runtime_error(code, text);
  }
}

void vfail(sycl::errc code, fmt::string_view format, fmt::format_args values) {
  detail::raise(code, fmt::vformat(format, values).c_str());
}

} // namespace falx
