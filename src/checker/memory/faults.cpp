#include "checker/memory/faults.hpp"

#include "checker/memory/shadow.hpp"
#include "support/pages.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

namespace falx::checking {
namespace {

struct poisoned_copy {
  address_range destination;
  std::uint32_t command;
  const allocation* source;
};

/// The latest few.
[[clang::no_destroy]] std::deque<poisoned_copy> poisoned_copies;

bool is_first(fault kind, const live_access& now) { return is_new({kind, contexts[now.context].where}); }

report begin_report(fault kind, const live_access& now, std::string headline, std::string remedy) {
  const context& own = contexts[now.context];
  report made{{kind, own.where}, std::move(headline), {}, std::move(remedy)};
  describe_access(own, now.who.item, now.bytes, false, made);
  return made;
}

report with_location(report made, const live_access& now, std::uintptr_t address, const allocation* owner) {
  describe_location(address, owner, made);
  describe_origin(now.who.agent, made);
  return made;
}

} // namespace

allocation* find_valid(const live_access& now) {
  allocation& nearest = nearest_allocation(now.address);
  if (!nearest.is_freed && nearest.holds(now.address, now.bytes)) return &nearest;
  if (!nearest.is_freed || !nearest.holds(now.address, 1))
    report_overrun(now, nearest);
  else if (is_first(fault::use_after_free, now))
    emit(with_location(begin_report(fault::use_after_free, now, "use of memory after it was freed",
                                    "free the memory only after its last use, and wait for the commands that use it"),
                       now, now.address, &nearest));
  return nullptr;
}

void report_overrun(const live_access& now, const allocation& nearest) {
  if (!is_first(fault::out_of_bounds, now)) return;
  const report made = begin_report(fault::out_of_bounds, now, "access outside an allocation",
                                   "check the index against the size, also where a range is rounded up, and check that "
                                   "the size counts what its function expects: elements or bytes");
  emit(with_location(made, now, nearest.holds(now.address, 1) ? nearest.start + nearest.bytes : now.address, &nearest));
}

void report_overrun(const live_access& now, image::checked_bounds kind, std::int64_t offset, std::size_t object_bytes) {
  if (!is_first(fault::out_of_bounds, now)) return;
  constexpr const char* objects[] = {"an accessor's range", "a local array", "a private array", "a constant array",
                                     "an accessor's range"};
  const char* const object = objects[static_cast<std::size_t>(kind)];
  report made = begin_report(fault::out_of_bounds, now, fmt::format("access outside {}", object),
                             "check each index against its size, also where a range is rounded up");
  made.parts.push_back(
      {kind == image::checked_bounds::element
           ? "An index is outside the accessor's range in its dimension"
           : fmt::format("It is at offset {} from the start of {} of {} bytes", offset, object, object_bytes)});
  // An element just past the end still shows which buffer is meant.
  const allocation* owner = allocation_at(now.address - static_cast<std::uintptr_t>(offset));
  if (owner == nullptr) owner = allocation_at(now.address - 1);
  if (owner != nullptr && (kind == image::checked_bounds::accessor || kind == image::checked_bounds::element))
    describe_location(now.address, owner, made);
  describe_origin(now.who.agent, made);
  emit(made);
}

void check_initialised(const live_access& now, allocation& owner) {
  if (!owner.is_poisoned || !take_poison(owner, now.address, now.bytes) || !is_first(fault::uninitialised, now)) return;
  const bool is_local = owner.type == allocation::kind::local;
  const report made = begin_report(
      fault::uninitialised, now,
      fmt::format("read of {} memory that nothing has written", is_local ? "local" : "device"),
      is_local ? "write the memory first, and pass a barrier; local memory starts with no value in each work-group"
               : "fill the memory or copy to it first; a new allocation or buffer is not zeroed");
  hold(with_location(made, now, now.address, &owner));
}

void note_copy_to_host(const live_access& source, allocation& owner, address_range destination) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  constexpr std::size_t most_copies = 64;
  if (!owner.is_poisoned) return;
  for (std::uintptr_t each = __builtin_align_up(source.address, word); each + word <= source.address + source.bytes;
       each += word) {
    if (!is_poison(each, word) || is_written(each, word)) continue;
    if (poisoned_copies.size() == most_copies) poisoned_copies.pop_back();
    poisoned_copies.push_front({destination, source.who.agent, &owner});
    has_copied_poison = true;
    return;
  }
}

void check_copied_poison(const live_access& now) {
  const auto found =
      std::ranges::find_if(poisoned_copies, [&](const auto& each) { return each.destination.contains(now.address); });
  if (found == poisoned_copies.end() || !is_first(fault::uninitialised, now)) return;
  report made = begin_report(fault::uninitialised, now, "read of a copy of device memory that nothing had written",
                             "fill the device memory first, or read only the part that the kernels write");
  made.parts.push_back({fmt::format("It is at offset {} in what was copied at", now.address - found->destination.start),
                        agents[found->command].origin});
  made.parts.push_back({"The device memory was allocated at", found->source->made});
  emit(made);
}

void report_host_pointer(const live_access& now) {
  if (!is_first(fault::host_pointer, now)) return;
  const allocation* const buffer = allocation_at(now.address);
  const bool is_memory = is_mapped(now.address);
  report made = begin_report(fault::host_pointer, now,
                             is_memory ? "a kernel uses ordinary host memory, which a GPU cannot reach"
                                       : "a kernel uses a pointer that is null or points to no memory",
                             buffer != nullptr ? "reach a buffer only through an accessor of the kernel's command group"
                             : is_memory ? "allocate the memory with sycl::malloc_shared or malloc_host, or copy it to "
                                           "device memory; capture variables by value, and do not capture `this`"
                                         : "check the pointer and its index, and that its allocation succeeded");
  if (is_memory) describe_location(now.address, buffer, made);
  describe_origin(now.who.agent, made);
  emit(made);
}

void report_device_pointer(const live_access& now, const allocation& owner) {
  if (!is_first(fault::device_pointer, now)) return;
  const report made =
      begin_report(fault::device_pointer, now, "the host uses device memory, which only a device can reach",
                   "copy it with queue::memcpy, or allocate it with sycl::malloc_shared");
  emit(with_location(made, now, now.address, &owner));
}

bool is_mapped(std::uintptr_t address) {
  const std::uintptr_t start = __builtin_align_down(address, support::system_page_bytes());
  unsigned char is_resident = 0;
  return mincore(reinterpret_cast<void*>(start), 1, &is_resident) == 0;
}

} // namespace falx::checking
