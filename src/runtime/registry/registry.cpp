#include "runtime/registry/registry.hpp"

#include "errors/fail.hpp"
#include "selection/code_choice.hpp"

#include <algorithm>
#include <unordered_map>

namespace falx::detail {
namespace {

// A unit has two words for the runtime. They point to the unit registered before it, and to its decoded records.
void*& link_of(image::unit& unit) { return unit.runtime[0]; }
image::unit* before(image::unit& unit) { return static_cast<image::unit*>(link_of(unit)); }
record_list* records_of(const image::unit& unit) { return static_cast<record_list*>(unit.runtime[1]); }

/// Several units may hold the same kernel. This has the one record that is used for each.
struct kernel_index {
  std::uint64_t generation = 0;
  record_list chosen;
  std::unordered_map<const kernel_slot*, std::size_t> by_slot;
  std::unordered_map<const void*, std::size_t> by_name;
};

constinit std::mutex mutex;
constinit void* newest = nullptr;
constinit std::atomic<std::uint64_t> generation{1};
constinit kernel_index* known = nullptr;

std::atomic_ref<void*> cache_in(kernel_slot& slot) { return std::atomic_ref(slot.record); }

record_list decode(const image::unit& unit) {
  record_list records;
  if (unit.addresses == nullptr) return records;
  try {
    for (image::table& table : image::decode({unit.table, unit.table_bytes})) {
      const auto modules = std::make_shared<const std::vector<std::string_view>>(std::move(table.modules));
      for (image::kernel& kernel : table.kernels)
        if (unit.addresses[kernel.slot] != nullptr)
          records.push_back(
              std::make_shared<kernel_record>(std::move(kernel), modules, unit.addresses, unit.functions));
    }
  } catch (const image::format_error& error) {
    fail(sycl::errc::runtime, "cannot read this program's kernels: {}", error.what());
  }
  return records;
}

/// The earliest finished record wins, so a slot's record changes only when its unit is removed.
void add_to(kernel_index& index, const record_ptr& record) {
  const auto [entry, added] = index.by_slot.emplace(record->slot, index.chosen.size());
  if (added) {
    index.chosen.push_back(record);
    index.by_name.emplace(record->name_key, entry->second);
  } else if (record_ptr& rival = index.chosen[entry->second]; rival->description.unfinished) {
    rival = record;
  }
}

/// Rebuilds the index if units have come or gone. The caller holds the mutex.
const kernel_index& current_index() {
  if (known != nullptr && known->generation == generation) return *known;
  std::vector<image::unit*> units;
  for (auto* unit = static_cast<image::unit*>(newest); unit != nullptr; unit = before(*unit)) units.push_back(unit);
  auto index = std::make_unique<kernel_index>(generation);
  for (auto unit = units.rbegin(); unit != units.rend(); ++unit) {
    if (records_of(**unit) == nullptr) (*unit)->runtime[1] = new record_list(decode(**unit));
    for (const record_ptr& record : *records_of(**unit)) add_to(*index, record);
  }
  delete std::exchange(known, index.release());
  return *known;
}

} // namespace

std::unique_ptr<record_list> remove_unit(image::unit& unit) {
  const std::lock_guard lock(mutex);
  void** link = &newest;
  while (*link != nullptr && *link != &unit) link = &link_of(*static_cast<image::unit*>(*link));
  if (*link == nullptr) return nullptr;
  *link = std::exchange(link_of(unit), nullptr);
  ++generation;
  std::unique_ptr<record_list> records(static_cast<record_list*>(std::exchange(unit.runtime[1], nullptr)));
  if (!records) return nullptr;
  for (const record_ptr& record : *records)
    if (cache_in(*record->slot).load() == record.get()) cache_in(*record->slot).store(nullptr);
  return records;
}

std::uint64_t registry_generation() noexcept { return generation.load(std::memory_order_acquire); }

record_list all_records() {
  const std::lock_guard lock(mutex);
  return current_index().chosen;
}

void for_each_kernel(const std::function<void(const image::kernel&)>& visit) {
  for (const record_ptr& record : all_records()) visit(record->description);
}

void for_each_other_code(const image::kernel& after, const selection::device_description& device,
                         const source_visitor& visit) {
  record_list records = all_records();
  const auto is_after = [&](const record_ptr& record) { return &record->description == &after; };
  std::ranges::rotate(records, std::ranges::find_if(records, is_after));
  for (const record_ptr& record : records) {
    const image::code* code = is_after(record) ? nullptr : selection::best_code(record->description, device);
    if (code != nullptr && !record->show_source(*code, visit)) return;
  }
}

record_ptr record_named(const void* name_key) {
  const std::lock_guard lock(mutex);
  const kernel_index& index = current_index();
  const auto found = index.by_name.find(name_key);
  return found != index.by_name.end() ? index.chosen[found->second] : nullptr;
}

kernel_record& record_for(kernel_slot& slot) {
  if (void* cached = cache_in(slot).load(std::memory_order_acquire)) return *static_cast<kernel_record*>(cached);
  const std::lock_guard lock(mutex);
  const kernel_index& index = current_index();
  const auto found = index.by_slot.find(&slot);
  if (found == index.by_slot.end())
    fail(sycl::errc::kernel_not_supported,
         "the program holds no code for this kernel: compile the file that launches it with falx++");
  kernel_record& record = *index.chosen[found->second];
  if (!record.description.unfinished) cache_in(slot).store(&record, std::memory_order_release);
  return record;
}

} // namespace falx::detail

void __falx_register_unit(falx::image::unit* unit) noexcept {
  using namespace falx::detail;
  const std::lock_guard lock(mutex);
  link_of(*unit) = std::exchange(newest, unit);
  ++generation;
}
