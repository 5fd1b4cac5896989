#pragma once

#include <string_view>

namespace falx::test {

/// Returns why the test named "suite.name" cannot pass on this platform's driver. It is empty if no fault is known.
std::string_view driver_fault(std::string_view test, std::string_view platform_name, std::string_view driver_version);

} // namespace falx::test
