#include "image/patcher.hpp"

#include "image/format_error.hpp"

namespace falx::image {

void check_patch_sites(std::string_view module, std::span<const patch_site> sites) {
  std::size_t previous_end = 0;
  for (const patch_site& site : sites) {
    require(site.offset >= previous_end, "patch sites overlap or are out of order");
    previous_end = site.offset + site.placeholder.size();
    require(previous_end <= module.size(), "a patch site lies outside its module");
    require(!site.placeholder.empty() && module.substr(site.offset).starts_with(site.placeholder),
            "a patch site does not hold its placeholder");
  }
}

std::string apply_patches(std::string_view module, std::span<const patch_site> sites,
                          const std::function<std::string(const patch_site&)>& replacement) {
  check_patch_sites(module, sites);
  std::string patched;
  std::size_t copied = 0;
  for (const patch_site& site : sites) {
    patched += module.substr(copied, site.offset - copied);
    patched += replacement(site);
    copied = site.offset + site.placeholder.size();
  }
  patched += module.substr(copied);
  return patched;
}

} // namespace falx::image
