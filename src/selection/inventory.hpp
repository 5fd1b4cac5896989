#pragma once

// The steps before the selector: discover, drop what can never run, allowlist, number, masks.

#include "selection/settings.hpp"

#include <deque>

namespace falx::selection {

/// Lists a back end when first asked about it, and never changes an answer. One thread at a time may use it.
class inventory {
public:
  /// Both must outlive it.
  inventory(machine& source, const selection::settings& given) : settings(given), m_machine(source) {}

  /// Every device of the back end, in listing order, with the sub-devices that masks name after their parents.
  const std::deque<listed_device>& devices(backend_id backend);
  const backend_description& description(backend_id backend) { return m_machine.backend(backend); }
  bool loaded(backend_id backend) const { return m_listings[static_cast<std::size_t>(backend)].has_value(); }
  void load_all();

  /// False where the settings hide every device of that back end and type. It loads nothing.
  bool may_show(backend_id backend, device_type type) const;
  /// Whether the back end may have a visible device that matches. It loads nothing.
  bool may_show(backend_id backend, const pattern& wanted) const;
  /// The visible devices that match. It loads only the back ends that may have some.
  std::vector<const listed_device*> visible(const pattern& wanted = {});

  const selection::settings& settings;

private:
  using listing = std::deque<listed_device>;

  listing list(backend_id backend);
  const listed_device* first_route(const listed_device& device, const listing& earlier);
  void screen(listed_device& device, const listing& earlier);
  void add_numbered(listed_device device, listing& into);
  void apply_masks(listed_device& device) const;

  machine& m_machine;
  std::array<std::optional<listing>, real_backends.size()> m_listings;
};

} // namespace falx::selection
