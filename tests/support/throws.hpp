#pragma once

#include <gtest/gtest.h>
#include <sycl/exception.hpp>

#include <functional>
#include <string_view>

namespace falx::test {

/// Whether the action throws a `sycl::exception` with this code, and these words in its text.
inline testing::AssertionResult throws(sycl::errc code, std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    if (error.code() == code && std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it threw \"" << error.code().message() << "\": " << error.what();
  }
  return testing::AssertionFailure() << "it threw nothing";
}

} // namespace falx::test
