#include "selection/inventory.hpp"

#include "selection/names.hpp"
#include "selection/strength.hpp"
#include "selection/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace falx::selection {
namespace {

/// Some drivers report zeros for a device that has no UUID.
bool has_uuid(const device_description& device) { return device.uuid && *device.uuid != uuid{}; }

bool same_card(const device_description& left, const device_description& right) {
  if (left.type == device_type::cpu || right.type == device_type::cpu) return false;
  return (has_uuid(left) && left.uuid == right.uuid) ||
         (!left.pci_address.empty() && same_letters(left.pci_address, right.pci_address));
}

bool is_dropped(const listed_device& device) {
  return device.standing == standing::duplicate || device.standing == standing::unusable;
}

void set_standing(listed_device& device, standing verdict, std::string reason) {
  device.standing = verdict;
  device.reason = std::move(reason);
}

/// `index` is the device's position among all that its platform's driver reports.
std::string claim_key_of(const listed_device& device, std::size_t index) {
  const device_description& facts = *device.description;
  if (device.backend->is_host) return std::string(device.backend->name);
  if (has_uuid(facts)) return uuid_text(*facts.uuid);
  if (!facts.pci_address.empty()) return facts.pci_address;
  return fmt::format("{}-{}-{}", device.backend->name, device.platform_number, index);
}

const device_description* model_of(const listed_device& device, const std::deque<listed_device>& earlier) {
  for (const listed_device& other : earlier)
    if (other.model == other.description && like_gpus(*other.description, *device.description)) return other.model;
  return device.description;
}

} // namespace

const std::deque<listed_device>& inventory::devices(const backend_descriptor& backend) {
  if (!loaded(backend)) m_listings.emplace(&backend, list(backend));
  return m_listings.at(&backend);
}

void inventory::load_all() {
  for (const backend_descriptor* backend : backends()) devices(*backend);
}

bool inventory::may_show(const backend_descriptor& backend, device_type type) const {
  return (!settings.allowlist || settings.allowlist->may_admit(backend, type)) &&
         std::ranges::all_of(settings.masks, [&](const mask& given) { return given.may_admit(backend, type); });
}

bool inventory::may_show(const backend_descriptor& backend, const pattern& wanted) const {
  return std::ranges::any_of(
      device_types, [&](device_type type) { return wanted.may_match(backend, type) && may_show(backend, type); });
}

std::vector<const listed_device*> inventory::visible(const pattern& wanted) {
  std::vector<const listed_device*> found;
  for (const backend_descriptor* backend : backends())
    if (may_show(*backend, wanted))
      for (const listed_device& device : devices(*backend))
        if (device.standing == standing::visible && wanted.matches(device)) found.push_back(&device);
  return found;
}

inventory::listing inventory::list(const backend_descriptor& backend) {
  listing listed;
  std::uint32_t next_number = 0;
  std::uint32_t platform_number = 0;
  for (const platform_description& platform : m_machine.backend(backend).platforms) {
    const std::uint32_t platform_start = next_number;
    for (const device_description& facts : platform.devices) {
      listed_device device{&backend, &platform, &facts};
      device.platform_number = platform_number;
      screen(device, listed);
      if (device.standing != standing::visible) {
        listed.push_back(std::move(device));
        continue;
      }
      device.number_in_platform = next_number - platform_start;
      device.id = fmt::format("{}:{}", backend.name, next_number);
      device.number = {next_number++};
      device.claim_key = claim_key_of(device, &facts - platform.devices.data());
      add_numbered(std::move(device), listed);
    }
    ++platform_number;
  }
  return listed;
}

const listed_device* inventory::first_route(const listed_device& device, const listing& earlier) {
  const device_description& facts = *device.description;
  const auto find_in = [&](const listing& others) -> const listed_device* {
    for (const listed_device& other : others)
      if (other.platform != device.platform && !is_dropped(other) && same_card(*other.description, facts))
        return &other;
    return nullptr;
  };
  if (!device.backend->yields_to_native) return nullptr;
  for (const backend_descriptor* native : backends()) {
    if (!native->native_vendor_id) continue;
    // Ids must not depend on which back ends the masks let load, so a card that would take an id is always looked up.
    const bool would_take_id = facts.unusable.empty() && facts.vendor_id == native->native_vendor_id;
    if (!would_take_id && !loaded(*native)) continue;
    if (const listed_device* twin = find_in(devices(*native))) return twin;
  }
  return find_in(earlier);
}

void inventory::screen(listed_device& device, const listing& earlier) {
  const std::string& unusable = device.description->unusable;
  if (const listed_device* first = first_route(device, earlier))
    set_standing(device, standing::duplicate,
                 fmt::format("a second route, through {}, to the same card as {}{}", device.platform->name,
                             first->id.empty() ? first->platform->name + "'s" : first->id,
                             unusable.empty() ? "" : "; also, " + unusable));
  else if (!unusable.empty())
    set_standing(device, standing::unusable, unusable);
  else if (settings.allowlist && !settings.allowlist->admits(device))
    set_standing(device, standing::not_allowed, "not allowed by " + settings.allowlist->source.label());
}

void inventory::add_numbered(listed_device device, listing& into) {
  device.model = model_of(device, into);
  listed_device& whole = into.emplace_back(device);
  apply_masks(whole);

  const auto splitter = std::ranges::find_if(
      settings.masks, [&](const mask& given) { return given.depth_at(device) > device.number.size(); });
  if (splitter == settings.masks.end()) return;
  const auto parts = m_machine.parts(*device.description);
  if (whole.standing != standing::visible && !splitter->admits(whole))
    whole.reason = splitter->source.label() + (parts.empty() ? " asks for its sub-devices, and it does not split"
                                                             : " asks only for its sub-devices");
  for (std::uint32_t index = 0; index < parts.size(); ++index) {
    listed_device part = device;
    part.description = parts[index];
    part.number.push_back(index);
    part.id += fmt::format(".{}", index);
    part.claim_key += fmt::format(".{}", index);
    add_numbered(std::move(part), into);
  }
}

void inventory::apply_masks(listed_device& device) const {
  for (const mask& given : settings.masks)
    if (!given.admits(device))
      return set_standing(device, standing::masked,
                          (given.discards_device(device) ? "discarded by " : "not listed in ") + given.source.label());
  const auto names_it = [&](const mask& given) { return given.names_part(device); };
  if (device.number.size() > 1 && std::ranges::none_of(settings.masks, names_it))
    set_standing(device, standing::masked, "a sub-device that no mask names");
}

} // namespace falx::selection
