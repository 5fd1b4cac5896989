#pragma once

#include <sycl/functional.hpp>

#include <functional>
#include <utility>

namespace oneapi::dpl {

using sycl::maximum;
using sycl::minimum;

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::divides;
using std::equal_to;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::logical_and;
using std::logical_not;
using std::logical_or;
using std::minus;
using std::modulus;
using std::multiplies;
using std::negate;
using std::not_equal_to;
using std::plus;

struct identity {
  template <typename T> constexpr T&& operator()(T&& value) const noexcept { return std::forward<T>(value); }
};

} // namespace oneapi::dpl
