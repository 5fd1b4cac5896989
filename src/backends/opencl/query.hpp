#pragma once

// OpenCL's clGet...Info calls, as functions that return the answer.

#include "backends/opencl/driver.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <vector>

namespace falx::backends::opencl {

/// Asks about one object. `Ask` takes the key and the three last arguments that all of the info calls have.
template <typename Ask> class query {
public:
  query(std::string_view call, Ask ask) : m_call(call), m_ask(ask) {}

  template <typename T> T get(cl_uint key) const {
    T value{};
    check(m_ask(key, sizeof(T), &value, nullptr), m_call);
    return value;
  }

  /// Returns `otherwise` if the driver does not know the key.
  template <typename T> T get_or(cl_uint key, T otherwise) const {
    T value{};
    return known(m_ask(key, sizeof(T), &value, nullptr)) ? value : otherwise;
  }

  /// Empty where the driver does not know the key.
  template <typename T> std::vector<T> list(cl_uint key) const {
    std::size_t bytes = 0;
    if (!known(m_ask(key, 0, nullptr, &bytes)) || bytes < sizeof(T)) return {};
    std::vector<T> values(bytes / sizeof(T));
    check(m_ask(key, values.size() * sizeof(T), values.data(), nullptr), m_call);
    return values;
  }

  std::string text(cl_uint key) const {
    const std::vector<char> letters = list<char>(key);
    return std::string(support::trim({letters.begin(), std::ranges::find(letters, '\0')}));
  }

  std::vector<std::string> words(cl_uint key) const {
    std::vector<std::string> result;
    const std::string all = text(key);
    for (std::string_view rest = all; !rest.empty(); rest = support::trim(rest.substr(result.back().size())))
      result.emplace_back(rest.substr(0, rest.find(' ')));
    return result;
  }

private:
  bool known(cl_int result) const {
    if (result == CL_INVALID_VALUE || result == CL_INVALID_OPERATION) return false;
    check(result, m_call);
    return true;
  }

  std::string_view m_call;
  Ask m_ask;
};

} // namespace falx::backends::opencl

/// A query through the named call, about the objects that follow.
#define FALX_OPENCL_QUERY(name, ...)                                                                                   \
  ::falx::backends::opencl::query(#name, [&](cl_uint key, std::size_t size, void* value, std::size_t* needed) {        \
    return ::falx::backends::opencl::driver().name(__VA_ARGS__, key, size, value, needed);                             \
  })
