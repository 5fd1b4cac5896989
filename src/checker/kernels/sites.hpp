#pragma once

#include "checker/memory/allocations.hpp"

namespace falx::checking {

/// What the checker keeps in a site, so that the instruction's next access needs no search.
struct [[gnu::may_alias]] site_cache {
  /// Valid memory, which holds the last access.
  address_range valid;
  /// The allocation there. It is null if no other work-item can write there, so that nothing need be recorded.
  allocation* owner;
  // The launch that all this is of, and the site's context in one epoch.
  std::uint32_t agent;
  std::uint32_t epoch;
  std::uint32_t context;
  /// The site's position in `launch_state::site_contexts`.
  std::uint32_t slot;
  place where;
};
static_assert(sizeof(site_cache) <= sizeof(image::checked_site::cache));

inline site_cache& cache_of(const image::checked_site& site) {
  return *reinterpret_cast<site_cache*>(const_cast<std::uint64_t*>(site.cache));
}

inline place place_of(const image::checked_site& site) {
  place& known = cache_of(site).where;
  return known != 0 ? known : known = place_of(site.frame);
}

} // namespace falx::checking
