#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/sizes.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <sycl/usm.hpp>

#include <algorithm>
#include <bit>

namespace falx::detail {
namespace {

using sycl::usm::alloc;

struct kind_facts {
  const char* name;
  sycl::aspect aspect;
  backends::memory_kind memory;
};

kind_facts facts_of(alloc kind) {
  switch (kind) {
  case alloc::host: return {"host", sycl::aspect::usm_host_allocations, backends::memory_kind::host};
  case alloc::device: return {"device", sycl::aspect::usm_device_allocations, backends::memory_kind::device};
  case alloc::shared: return {"shared", sycl::aspect::usm_shared_allocations, backends::memory_kind::shared};
  default: fail(sycl::errc::invalid, "cannot allocate memory of kind usm::alloc::unknown");
  }
}

/// Picks the device that allocates host memory. Any of the context's would do, so it avoids opening an unused one.
device_impl& device_for_host_memory(context_impl& context, device_impl* hint) {
  const auto can = [](const device_impl* device) { return device->has(sycl::aspect::usm_host_allocations); };
  if (hint != nullptr && can(hint)) return *hint;
  if (device_impl& usual = main_device(context); can(&usual)) return usual;
  const auto found = std::ranges::find_if(context.devices, can);
  return found != context.devices.end() ? **found : *context.devices.front();
}

device_impl& checked_device(alloc kind, context_impl& context, device_impl* named) {
  const kind_facts facts = facts_of(kind);
  if (named != nullptr && !context.contains(*named)) {
    if (kind != alloc::host)
      fail(sycl::errc::invalid, "cannot allocate {} memory: device {} is not in the context", facts.name, named->id);
    named = nullptr;
  }
  device_impl& device = kind == alloc::host ? device_for_host_memory(context, named) : *named;
  if (!device.has(facts.aspect))
    fail(sycl::errc::feature_not_supported, "device {} has no aspect::usm_{}_allocations", device.id, facts.name);
  return device;
}

void* allocate(const usm_request& request, context_impl& context, device_impl* named) {
  device_state& device = state_of(checked_device(request.kind, context, named));
  const std::size_t bytes = checked_product({request.count, request.element_bytes}).value_or(0);
  if (bytes == 0 || (request.alignment != 0 && !std::has_single_bit(request.alignment))) return nullptr;
  const memory_block block = device.memory.allocate(facts_of(request.kind).memory, bytes,
                                                    std::max(request.alignment, request.element_alignment));
  if (block.address != nullptr)
    device.usm.add({block, bytes, request.kind, &device.device, context.shared_from_this()});
  return block.address;
}

std::optional<usm_allocation> allocation_containing(const void* pointer) {
  for (device_state& device : used_devices())
    if (auto found = device.usm.containing(pointer)) return found;
  return {};
}

bool release_from(device_state& device, void* pointer) {
  auto freed = device.usm.remove(pointer);
  if (freed && freed.mapped().is_pooled) {
    device.usm.add(std::move(freed.mapped()));
    fail(sycl::errc::invalid, "sycl::free: {} came from async_malloc, so pass it to async_free", pointer);
  }
  if (freed && active_checker != nullptr) active_checker->check_free(pointer);
  if (freed) device.memory.release(freed.mapped().block);
  return !freed.empty();
}

/// `likely` is the device to try first, or null.
void release(void* pointer, device_state* likely) {
  if (pointer == nullptr || (likely != nullptr && release_from(*likely, pointer))) return;
  for (device_state& device : used_devices())
    if (&device != likely && release_from(device, pointer)) return;
  if (const auto outer = allocation_containing(pointer))
    fail(sycl::errc::invalid, "sycl::free: {} is not the start of an allocation, but lies inside the one at {}",
         pointer, outer->block.address);
  fail(sycl::errc::invalid,
       "sycl::free: {} is not a live USM allocation: it was freed already, or was not allocated by SYCL", pointer);
}

std::optional<usm_allocation> find_in(const sycl::context& owner, const void* pointer) {
  auto found = allocation_containing(pointer);
  return found && found->context.get() == &impl_of(owner) ? found : std::nullopt;
}

device_impl* impl_or_null(const sycl::device* device) { return device != nullptr ? &impl_of(*device) : nullptr; }

} // namespace

void* allocate_usm(const usm_request& request, const sycl::context& context, const sycl::device* device) {
  return allocate(request, impl_of(context), impl_or_null(device));
}

void* allocate_usm(const usm_request& request, const sycl::queue& queue) {
  const queue_impl& place = impl_of(queue);
  return allocate(request, impl_of(place.context), &place.device.device);
}

void check_usm(alloc kind, const sycl::context& context, const sycl::device* device) {
  checked_device(kind, impl_of(context), impl_or_null(device));
}

} // namespace falx::detail

namespace sycl {

void free(void* pointer, const context& /*owner*/) { falx::detail::release(pointer, nullptr); }
void free(void* pointer, const queue& q) { falx::detail::release(pointer, &falx::detail::impl_of(q).device); }

usm::alloc get_pointer_type(const void* pointer, const context& owner) {
  const auto found = falx::detail::find_in(owner, pointer);
  return found ? found->kind : usm::alloc::unknown;
}

device get_pointer_device(const void* pointer, const context& owner) {
  const auto found = falx::detail::find_in(owner, pointer);
  if (!found) falx::fail(errc::invalid, "get_pointer_device: {} is not in a USM allocation of this context", pointer);
  return device(found->kind == usm::alloc::host ? *found->context->devices.front() : *found->device);
}

} // namespace sycl
