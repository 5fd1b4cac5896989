// The members of `exception` that need a whole `context`, which back ends do not link.

#include <sycl/context.hpp>

namespace sycl {

exception::exception(context where, std::error_code code, const std::string& text) : exception(code, text) {
  m_context = std::make_shared<const context>(std::move(where));
}
exception::exception(context where, std::error_code code, const char* text)
    : exception(std::move(where), code, std::string(text != nullptr ? text : "")) {}
exception::exception(context where, std::error_code code) : exception(std::move(where), code, code.message()) {}
exception::exception(context where, int value, const std::error_category& category, const std::string& text)
    : exception(std::move(where), std::error_code{value, category}, text) {}
exception::exception(context where, int value, const std::error_category& category, const char* text)
    : exception(std::move(where), std::error_code{value, category}, text) {}
exception::exception(context where, int value, const std::error_category& category)
    : exception(std::move(where), std::error_code{value, category}) {}

context exception::get_context() const {
  if (!has_context()) falx::detail::raise(errc::invalid, "exception::get_context: the exception has no context");
  return *m_context;
}

} // namespace sycl
