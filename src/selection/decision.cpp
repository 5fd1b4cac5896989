#include "selection/decision.hpp"

#include "errors/fail.hpp"
#include "selection/names.hpp"
#include "selection/strength.hpp"

#include <algorithm>
#include <tuple>

namespace falx::selection {
namespace {

using device_list = std::vector<const listed_device*>;

/// Which back ends a search may load.
enum class reach : std::uint8_t {
  loaded, ///< None.
  best,   ///< Those that could hold the best match.
  all,    ///< Those that could hold any match.
};

/// Whether a device in `found` outranks every match of `wanted` that a back end could hold, so that it need not be
/// loaded. Loading OpenCL loads every vendor's driver, so a request for the CPU must stop at the host. The host's back
/// end has no driver to load, and is never passed over.
bool already_beaten(const situation& given, const pattern& wanted, const backend_descriptor& backend,
                    const device_list& found) {
  if (wanted.position || backend.is_host) return false;
  if (wanted.may_match(backend, device_type::gpu) && given.inventory.may_show(backend, device_type::gpu)) return false;
  return std::ranges::any_of(found, [&](const listed_device* device) {
    return class_of(*device) <= device_class::host && given.program.coverage_on(*device->description) == coverage::all;
  });
}

void require_one_uuid(const request& wanted, const pattern& item, const device_list& found) {
  if (item.uuid_prefix.empty()) return;
  for (const listed_device* other : found)
    if (other->description->uuid != found.front()->description->uuid)
      fail(sycl::errc::invalid,
           "{}: \"GPU-{}\" starts the UUIDs of both {} (GPU-{}) and {} (GPU-{}): write more digits", wanted.label,
           item.uuid_prefix, found.front()->id, uuid_text(*found.front()->description->uuid), other->id,
           uuid_text(*other->description->uuid));
}

/// The visible devices that match, in listing order.
device_list gather(const situation& given, const pattern& wanted, reach how_far) {
  device_list found;
  for (const backend_descriptor* backend : given.inventory.backends()) {
    if (!given.inventory.may_show(*backend, wanted)) continue;
    if (!given.inventory.loaded(*backend)) {
      if (how_far == reach::loaded && wanted.position) return {};
      if (how_far == reach::loaded || (how_far == reach::best && already_beaten(given, wanted, *backend, found)))
        continue;
    }
    for (const listed_device& device : given.inventory.devices(*backend))
      if (device.standing == standing::visible && wanted.matches(device)) found.push_back(&device);
    if (wanted.position && *wanted.position < found.size()) return {found[*wanted.position]};
  }
  return wanted.position ? device_list{} : found;
}

bool outranks(const program& images, const listed_device& left, const listed_device& right) {
  const auto standing_of = [&](const listed_device& device) {
    return std::pair(images.coverage_on(*device.description), class_of(device));
  };
  if (const auto order = standing_of(left) <=> standing_of(right); order != 0) return order < 0;
  if (const auto order = strength_of(left) <=> strength_of(right); order != 0) return order > 0;
  return std::tie(left.backend->listing_order, left.number) < std::tie(right.backend->listing_order, right.number);
}

/// Rotates the GPUs that tie for best, so that the one for this process's local rank comes first.
void map_rank(const situation& given, device_list& ranked) {
  const auto& launcher = given.inventory.settings.launcher;
  if (!launcher || ranked.empty()) return;
  const listed_device& best = *ranked.front();
  const auto tied_end = std::partition(ranked.begin(), ranked.end(),
                                       [&](const listed_device* other) { return tie(given.program, best, *other); });
  std::sort(ranked.begin(), tied_end,
            [](const listed_device* a, const listed_device* b) { return a->number < b->number; });
  std::rotate(ranked.begin(), ranked.begin() + launcher->rank % (tied_end - ranked.begin()), tied_end);
}

device_list rank(const situation& given, const request& wanted, std::size_t alternative, reach how_far) {
  device_list ranked;
  for (const pattern& item : wanted.alternatives[alternative]) {
    const device_list found = gather(given, item, how_far);
    if (how_far != reach::loaded) require_one_uuid(wanted, item, found);
    for (const listed_device* device : found) {
      const bool vetoed = wanted.needs_code && given.program.coverage_on(*device->description) == coverage::none;
      if (!vetoed && std::ranges::find(ranked, device) == ranked.end()) ranked.push_back(device);
    }
  }
  std::ranges::sort(ranked, [&](const listed_device* left, const listed_device* right) {
    return outranks(given.program, *left, *right);
  });
  map_rank(given, ranked);
  return ranked;
}

const listed_device* claim_one(claims& board, const device_list& ranked) {
  for (const listed_device* device : ranked)
    if (board.holds(device->claim_key)) return device;
  for (const listed_device* device : ranked)
    if (board.take(device->claim_key)) return device;
  return nullptr;
}

const listed_device* choose(const situation& given, const request& wanted, std::size_t alternative) {
  const device_list ranked = rank(given, wanted, alternative, reach::best);
  if (std::ranges::none_of(wanted.alternatives[alternative], &pattern::free))
    return ranked.empty() ? nullptr : ranked.front();
  if (const listed_device* claimed = claim_one(given.claims, ranked)) return claimed;
  return claim_one(given.claims, rank(given, wanted, alternative, reach::all));
}

/// The alternative, if any, whose `free` has given this process a device. Asking again must give the same one, though
/// an earlier alternative's device may have come free since.
std::optional<decision> earlier_claim(const situation& given, const request& wanted) {
  for (std::size_t alternative = 0; alternative < wanted.alternatives.size(); ++alternative) {
    if (std::ranges::none_of(wanted.alternatives[alternative], &pattern::free)) break;
    for (const listed_device* device : rank(given, wanted, alternative, reach::loaded))
      if (given.claims.holds(device->claim_key)) return decision{device, alternative};
  }
  return {};
}

} // namespace

decision decide(const situation& given, const request& wanted) {
  if (const auto repeated = earlier_claim(given, wanted)) return *repeated;
  decision made;
  for (; made.alternative < wanted.alternatives.size(); ++made.alternative)
    if ((made.chosen = choose(given, wanted, made.alternative))) break;
  return made;
}

device_list ranked_matches(const situation& given, const request& wanted, std::size_t alternative) {
  return rank(given, wanted, alternative, reach::loaded);
}

int score(const situation& given, const request& wanted, const listed_device& device) {
  constexpr int top = 1000;
  const decision made = decide(given, wanted);
  if (made.chosen == nullptr) return -1;
  if (made.chosen == &device) return top;
  int next = top;
  for (std::size_t alternative = made.alternative; alternative < wanted.alternatives.size(); ++alternative)
    for (const listed_device* other : ranked_matches(given, wanted, alternative)) {
      if (other != made.chosen) next = std::max(next - 1, 0);
      if (other == &device) return next;
    }
  return -1;
}

bool tie(const program& images, const listed_device& left, const listed_device& right) {
  return left.model == right.model && images.coverage_on(*left.description) == images.coverage_on(*right.description);
}

} // namespace falx::selection
