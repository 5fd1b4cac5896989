#pragma once

// The steps before the selector: discover the devices, drop those that can never run, apply the allowlist, number the
// rest, and apply the masks.

#include "selection/settings.hpp"

#include <deque>

namespace falx::selection {

/// Lists a back end when first asked about it, and never changes an answer. One thread at a time may use it.
class inventory {
public:
  /// Both arguments must outlive it.
  inventory(machine& source, const selection::settings& given) : settings(given), m_machine(source) {}

  /// The back ends that can have devices, in listing order.
  const std::vector<const backend_descriptor*>& backends() const { return settings.known.backends(); }
  /// Every device of the back end, in listing order, with the sub-devices that masks name after their parents.
  const std::deque<listed_device>& devices(const backend_descriptor& backend);
  const backend_description& description(const backend_descriptor& backend) { return m_machine.backend(backend); }
  bool loaded(const backend_descriptor& backend) const { return m_listings.contains(&backend); }
  void load_all();

  /// False where the settings hide every device of that back end and type. It loads nothing.
  bool may_show(const backend_descriptor& backend, device_type type) const;
  /// Whether the back end may have a visible device that matches. It loads nothing.
  bool may_show(const backend_descriptor& backend, const pattern& wanted) const;
  /// The visible devices that match. It loads only the back ends that may have some.
  std::vector<const listed_device*> visible(const pattern& wanted = {});

  const selection::settings& settings;

private:
  using listing = std::deque<listed_device>;

  listing list(const backend_descriptor& backend);
  const listed_device* first_route(const listed_device& device, const listing& earlier);
  void screen(listed_device& device, const listing& earlier);
  void add_numbered(listed_device device, listing& into);
  void apply_masks(listed_device& device) const;

  machine& m_machine;
  std::map<const backend_descriptor*, listing> m_listings;
};

} // namespace falx::selection
