#include "runtime/devices/context_impl.hpp"
#include "runtime/errors/fail.hpp"
#include "runtime/queues/recording.hpp"

#include <sycl/interop.hpp>

#include <sstream>

namespace falx::detail {
namespace {

struct adopted_context {
  std::weak_ptr<context_impl> context;
  native_handle native;
};

constinit std::mutex adoption_mutex;
[[clang::no_destroy]] constinit std::vector<adopted_context> adopted_contexts;

std::string name_of(sycl::backend backend) { return (std::ostringstream() << backend).str(); }

std::vector<sycl::device> devices_of(sycl::backend backend) {
  auto devices = sycl::device::get_devices();
  std::erase_if(devices, [&](const sycl::device& device) { return device.get_backend() != backend; });
  return devices;
}

} // namespace

void expect_backend(sycl::backend asked, sycl::backend actual) {
  if (asked != actual)
    fail(sycl::errc::backend_mismatch, "asked for a native {} object, but the SYCL object belongs to the {} back end",
         name_of(asked), name_of(actual));
}

native_handle native_of(const sycl::device& device) { return impl_of(device).backend.native(); }
native_handle native_of(const sycl::queue& queue) { return impl_of(queue).lanes->first().expose(); }

native_handle native_of(const sycl::context& context) {
  const std::lock_guard lock(adoption_mutex);
  for (const adopted_context& each : adopted_contexts)
    if (each.context.lock().get() == &impl_of(context)) return each.native;
  return main_device(impl_of(context)).backend.native_context();
}

native_handle native_of(const sycl::event& event) {
  command* own = command_of(event);
  if (own != nullptr) own->wait_until_under_way();
  const native_handle handle = own != nullptr && own->where != nullptr ? own->where->native_marker(*own) : 0;
  if (handle == 0) fail(sycl::errc::invalid, "the event has no native event: no device ran its command");
  return handle;
}

sycl::device adopt_device(sycl::backend backend, native_handle native) {
  for (const sycl::device& device : devices_of(backend))
    if (native_of(device) == native) return device;
  fail(sycl::errc::invalid, "make_device: the native device is none of the visible {} devices", name_of(backend));
}

sycl::context adopt_context(sycl::backend backend, native_handle native, const sycl::async_handler& handler) {
  auto devices = devices_of(backend);
  std::erase_if(devices, [&](const sycl::device& device) { return !impl_of(device).backend.accepts_context(native); });
  if (devices.empty())
    fail(sycl::errc::invalid, "make_context: no visible {} device can work in the native context", name_of(backend));
  sycl::context made(devices, handler);
  const std::lock_guard lock(adoption_mutex);
  std::erase_if(adopted_contexts, [](const adopted_context& each) { return each.context.expired(); });
  adopted_contexts.push_back({impl_of(made).weak_from_this(), native});
  return made;
}

sycl::queue adopt_queue(native_handle native, const sycl::context& context, const sycl::async_handler& handler) {
  const auto& devices = impl_of(context).devices;
  const auto owner =
      std::ranges::find_if(devices, [&](device_impl* device) { return device->backend.owns_lane(native); });
  if (owner == devices.end()) fail(sycl::errc::invalid, "make_queue: the native queue is of no device of the context");
  return sycl::queue(
      std::make_shared<queue_impl>(context, sycl::device(**owner), handler, sycl::property::queue::in_order{}, native));
}

} // namespace falx::detail

namespace sycl {

using falx::detail::expect_backend;
using falx::detail::native_handle;

backend interop_handle::get_backend() const noexcept { return m_state->backend; }

native_handle interop_handle::native_memory(backend asked, const falx::detail::accessor_handle& access) const {
  expect_backend(asked, get_backend());
  auto* record = falx::detail::access_record::of(access.identity());
  if (std::ranges::count(m_state->accesses, falx::detail::counted(record)) == 0 || record->target == target::host_task)
    falx::fail(errc::invalid, "get_native_mem: the accessor is not a device accessor of the host task's command group");
  falx::detail::device_state& device = m_state->lanes->device;
  char* start = record->memory->address_on(&device) + record->range.begin;
  m_state->native_memories.push_back(device.device.backend.native_memory(start, record->range.size()));
  return reinterpret_cast<native_handle>(m_state->native_memories.back().get());
}

native_handle interop_handle::native_queue(backend asked) const {
  native_context(asked);
  m_state->used_native_queue = true;
  return m_state->lanes->first().expose();
}

native_handle interop_handle::native_device(backend asked) const {
  expect_backend(asked, get_backend());
  return m_state->lanes->device.device.backend.native();
}

native_handle interop_handle::native_context(backend asked) const {
  expect_backend(asked, get_backend());
  return m_state->lanes->device.device.backend.native_context();
}

} // namespace sycl
