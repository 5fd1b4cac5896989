#pragma once

#include <string_view>

namespace falx::image {

/// The section in which an object that imports or exports device functions keeps its device code for linking.
inline constexpr std::string_view bitcode_section = ".falx.bitcode";

} // namespace falx::image
