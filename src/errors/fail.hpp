#pragma once

#include <sycl/exception.hpp>

#include <fmt/format.h>

namespace falx {

[[noreturn]] void vfail(sycl::errc code, fmt::string_view format, fmt::format_args values);

/// Throws a `sycl::exception` with this code and formatted text.
template <typename... Values>
[[noreturn]] void fail(sycl::errc code, fmt::format_string<Values...> format, Values&&... values) {
#if FMT_VERSION < 100000
  vfail(code, format, fmt::make_format_args(values...));
#else
  vfail(code, format.get(), fmt::make_format_args(values...));
#endif
}

} // namespace falx
