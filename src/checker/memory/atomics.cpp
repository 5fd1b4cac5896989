#include "checker/memory/atomics.hpp"

#include "checker/base/budget.hpp"
#include "checker/memory/shadow.hpp"

#include <map>

namespace falx::checking {
namespace {

/// What an atomic variable's release sequences give to those who acquire it. What is released to a work-group or a
/// sub-group alone is in `actor::group_releases`, under this serial number.
struct released {
  std::uint64_t serial = 0;
  vector_clock to_device;
  vector_clock to_system;
  /// The last actor to release.
  std::uint32_t agent = 0;
  std::uint32_t item = 0;
  bool has_several_agents = false;
};

constexpr std::size_t released_bytes = sizeof(released) + 6 * sizeof(void*);

[[clang::no_destroy]] std::map<std::uintptr_t, released> released_at;
constinit std::uint64_t last_serial = 0;

std::size_t level_of(scope reach) { return static_cast<std::size_t>(reach); }

/// The key of a work-group's or a sub-group's entry in `actor::group_releases`.
std::uint64_t group_key(const released& variable, const actor& member, scope reach) {
  const std::uint64_t position = reach == scope::sub_group ? member.sub_group.first - member.group.first + 1 : 0;
  return variable.serial * 2 * image::host_max_group_size + position;
}

released* find_released(const actor& user, std::uintptr_t address) {
  const page* const holder = find_page(address);
  if (holder == nullptr || !holder->has_releases) return nullptr;
  const auto found = released_at.find(address);
  if (found == released_at.end()) return nullptr;
  released& variable = found->second;
  // An earlier kernel's clocks list its work-items one by one. This kernel's start says the same in few words.
  if (user.command != nullptr && variable.agent != user.agent && !variable.has_several_agents &&
      user.command->at_start.at(key_of(variable.agent)) == end_of_time) {
    variable.to_device = user.command->at_start;
    if (!variable.to_system.empty()) variable.to_system = user.command->at_start;
    variable.agent = user.agent;
    variable.item = unknown_item;
  }
  return &variable;
}

released& add_released(const actor& writer, std::uintptr_t address) {
  charge(released_bytes);
  page_at(address).has_releases = true;
  return released_at[address] = {.serial = ++last_serial, .agent = writer.agent};
}

void erase_released(std::uintptr_t address, std::size_t bytes) {
  const auto first = released_at.lower_bound(address);
  const auto last = released_at.lower_bound(address + bytes);
  refund(released_bytes * static_cast<std::size_t>(std::distance(first, last)));
  released_at.erase(first, last);
}

fence_state& fences_of(actor& owner) {
  if (!owner.fences) owner.fences = std::make_unique<fence_state>();
  return *owner.fences;
}

/// Makes what is known available to the actors within that scope of the writer.
void publish(released& variable, const actor& writer, scope reach, const vector_clock& known) {
  if (known.empty()) return;
  if (writer.group_releases != nullptr) (*writer.group_releases)[group_key(variable, writer, reach)].join(known);
  if (reach >= scope::device && writer.command != nullptr) variable.to_device.join(known);
  if (reach == scope::system) variable.to_system.join(known);
}

/// A barrier is also a fence of its members. So one work-item's atomic operation completes the fence of another, as in
/// the usual way of finding the last work-group to finish.
void share_fences(std::span<actor* const> members) {
  fence_state all;
  const auto add = [](fence_state& to, const fence_state& from) {
    for (std::size_t level = 0; level < to.to_release.size(); ++level) {
      to.to_release[level].join(from.to_release[level]);
      to.to_acquire[level].join(from.to_acquire[level]);
    }
  };
  for (const actor* each : members)
    if (each->fences) add(all, *each->fences);
  for (actor* each : members) fences_of(*each) = all;
}

} // namespace

void note_atomic_read(actor& reader, std::uintptr_t address, scope reach, bool acquires) {
  const released* const variable = find_released(reader, address);
  if (variable == nullptr) return;
  const auto take = [&](scope needed, const vector_clock& known) {
    if (known.empty()) return;
    (acquires && reach >= needed ? reader.known : fences_of(reader).to_acquire[level_of(needed)]).join(known);
    if (reader.command != nullptr && (variable->has_several_agents || variable->agent != reader.agent))
      reader.command->learnt.join(known);
  };
  if (reader.group_releases != nullptr)
    for (const scope near : {scope::sub_group, scope::work_group})
      if (const auto found = reader.group_releases->find(group_key(*variable, reader, near));
          found != reader.group_releases->end())
        take(near, found->second);
  if (reader.command != nullptr) take(scope::device, variable->to_device);
  take(scope::system, variable->to_system);
}

void note_atomic_write(actor& writer, std::uintptr_t address, scope reach, bool releases, bool is_update) {
  released* variable = find_released(writer, address);
  if (variable != nullptr && !is_update && (variable->agent != writer.agent || variable->item != writer.item)) {
    erase_released(address, 1);
    variable = nullptr;
  }
  const bool is_fenced = writer.fences && !std::ranges::all_of(writer.fences->to_release, &vector_clock::empty);
  if ((!releases || reach == scope::work_item) && !is_fenced) return;
  if (variable == nullptr) variable = &add_released(writer, address);
  variable->has_several_agents |= std::exchange(variable->agent, writer.agent) != writer.agent;
  variable->item = writer.item;

  const vector_clock own = releases ? release(writer) : vector_clock();
  for (const scope each : {scope::sub_group, scope::work_group, scope::device, scope::system}) {
    if (is_fenced) publish(*variable, writer, each, writer.fences->to_release[level_of(each)]);
    // A sub-group that is released to with the rest of its work-group needs an entry too, for its narrower acquires.
    if (each == reach || (each == scope::sub_group && reach > each)) publish(*variable, writer, each, own);
  }
}

void note_fence(actor& fencing, scope reach, bool acquires, bool releases) {
  if (acquires && fencing.fences)
    for (std::size_t level = 0; level <= level_of(reach); ++level)
      fencing.known.join(std::exchange(fencing.fences->to_acquire[level], {}));
  if (releases)
    fences_of(fencing).to_release[level_of(reach)] = fences_of(fencing).to_release[level_of(scope::sub_group)] =
        release(fencing);
}

void note_barrier(std::span<actor* const> members, team actor::* which) {
  vector_clock known;
  std::uint32_t epoch = 0;
  bool has_fences = false;
  for (actor* each : members) {
    if (which == nullptr) release(*each);
    if (!each->known.empty()) known.join(each->known);
    epoch = std::max(epoch, each->epoch + 1);
    has_fences |= each->fences != nullptr;
  }
  for (actor* each : members) {
    each->epoch = epoch;
    if (which != nullptr) (each->*which).epoch = epoch;
    if (!known.empty()) each->known = known;
  }
  if (has_fences) share_fences(members);
}

void forget(std::uintptr_t address, std::size_t bytes) {
  forget_records(address, bytes);
  if (!released_at.empty()) erase_released(address, bytes);
}

} // namespace falx::checking
