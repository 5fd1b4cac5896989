#include "selection/registry.hpp"

#include "selection/text.hpp"
#include "support/check.hpp"

#include <algorithm>

namespace falx::selection {

bool backend_descriptor::has_type(device_type type) const { return std::ranges::count(types, type) != 0; }

registry::registry(std::vector<const backend_descriptor*> backends,
                   std::span<const image::target_descriptor* const> targets)
    : m_all(std::move(backends)), m_targets(targets.begin(), targets.end()) {
  std::ranges::sort(m_all, {}, &backend_descriptor::listing_order);
  FALX_CHECK(std::ranges::adjacent_find(m_all, {}, &backend_descriptor::listing_order) == m_all.end());
  FALX_CHECK(std::ranges::count_if(m_all, &backend_descriptor::is_host) == 1);
  m_host = *std::ranges::find_if(m_all, &backend_descriptor::is_host);
  for (const backend_descriptor* backend : m_all) {
    if (!backend->has_devices()) continue;
    FALX_CHECK(backend->target != nullptr);
    FALX_CHECK(backend->gpu_lanes_per_unit != nullptr || !backend->has_type(device_type::gpu));
    m_with_devices.push_back(backend);
  }
}

std::vector<std::string_view> registry::names() const {
  std::vector<std::string_view> found;
  found.reserve(m_with_devices.size());
  for (const backend_descriptor* backend : m_with_devices) found.push_back(backend->name);
  return found;
}

const backend_descriptor* registry::named(std::string_view word) const {
  consume(word, "ext_oneapi_");
  const auto is_word = [&](std::string_view name) { return same_letters(name, word); };
  for (const backend_descriptor* backend : m_all)
    if (is_word(backend->name) || std::ranges::any_of(backend->aliases, is_word) ||
        std::ranges::any_of(backend->unlisted_aliases, is_word))
      return backend;
  return nullptr;
}

const image::target_descriptor& registry::target(image::target id) const {
  const auto found = std::ranges::find(m_targets, id, &image::target_descriptor::id);
  FALX_CHECK(found != m_targets.end());
  return **found;
}

} // namespace falx::selection
