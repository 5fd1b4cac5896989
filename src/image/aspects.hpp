#pragma once

#include <sycl/aspect.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace falx::image {

using aspect_mask = std::uint64_t;

constexpr aspect_mask bit(sycl::aspect aspect) { return aspect_mask{1} << static_cast<unsigned>(aspect); }

/// Indexed by the aspect's value.
inline constexpr std::array aspect_names{
#define FALX_NAME(name) std::string_view{#name},
    FALX_ASPECTS(FALX_NAME)
#undef FALX_NAME
};

} // namespace falx::image
