#pragma once

// The only code that rewrites a module at its patch sites. It works on bytes, and knows no target's syntax.

#include "image/patch_site.hpp"

#include <functional>
#include <span>
#include <string_view>

namespace falx::image {

/// Throws format_error unless the sites are in ascending order, do not overlap, lie within the module, and each hold
/// their placeholder.
void check_patch_sites(std::string_view module, std::span<const patch_site> sites);

/// Checks the sites, and returns a copy of the module in which each is replaced by what `replacement` returns for it.
/// To leave a site alone, return its placeholder.
std::string apply_patches(std::string_view module, std::span<const patch_site> sites,
                          const std::function<std::string(const patch_site&)>& replacement);

} // namespace falx::image
