#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace falx::image {

/// The image table is damaged, or comes from a newer Falx.
struct format_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws a format_error that names the fault, unless the condition holds.
inline void require(bool holds, std::string_view fault) {
  if (!holds) throw format_error("the program's image table is damaged (" + std::string(fault) + "): build it again");
}

} // namespace falx::image
