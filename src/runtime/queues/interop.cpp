#include "backends/graph.hpp"
#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/queues/interop_state.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <sycl/interop.hpp>

#include <sstream>

namespace falx::detail {
namespace {

using backends::native_kind;

std::string name_of(sycl::backend backend) { return (std::ostringstream() << backend).str(); }

std::vector<sycl::device> devices_of(sycl::backend backend) {
  auto devices = sycl::device::get_devices();
  std::erase_if(devices, [&](const sycl::device& device) { return device.get_backend() != backend; });
  return devices;
}

native_handle shared(device_impl& owner, native_kind kind, native_handle object) {
  owner.backend.interop().retain(kind, object);
  return object;
}

bool lists(const std::vector<std::string>& extensions, const std::string& extension) {
  return std::ranges::count(extensions, extension) != 0;
}

} // namespace

void expect_backend(sycl::backend asked, sycl::backend actual) {
  if (asked != actual)
    fail(sycl::errc::backend_mismatch, "asked for a native {} object, but the SYCL object belongs to the {} back end",
         name_of(asked), name_of(actual));
}

native_handle native_of(const sycl::platform& platform) {
  return impl_of(platform).devices.front()->backend.interop().native_platform();
}

native_handle native_of(const sycl::device& device) {
  return shared(impl_of(device), native_kind::device, impl_of(device).backend.interop().native_device());
}

native_handle native_of(const sycl::context& context) {
  device_impl& device = main_device(impl_of(context));
  return shared(device, native_kind::context, native_context_of(impl_of(context), device));
}

native_handle native_of(const sycl::queue& queue) {
  const queue_impl& own = impl_of(queue);
  // A native command's function is part of giving that stream a command, so it cannot wait for the stream's turn.
  const interop_state* command = running_native_command;
  const bool inside = command != nullptr && (command->is_node ? &command->streams->device == &own.device
                                                              : command->streams == own.streams.get());
  return shared(own.device.device, native_kind::queue, inside ? command->queue : own.streams->first().expose());
}

native_handle native_of(const sycl::event& event) {
  task* own = task_of(event);
  if (own != nullptr && own->adopted) return natives_of(event).front();
  if (own != nullptr) own->wait_until_under_way();
  const native_handle handle = own != nullptr && own->where != nullptr ? own->where->native_marker(*own) : 0;
  if (handle == 0) fail(sycl::errc::invalid, "the event has no native event: no device ran its command");
  return shared(own->where->device, native_kind::event, handle);
}

sycl::platform adopt_platform(sycl::backend backend, native_handle native) {
  for (const sycl::device& device : devices_of(backend))
    if (impl_of(device).backend.interop().native_platform() == native) return device.get_platform();
  fail(sycl::errc::invalid, "make_platform: the native platform has no visible {} device", name_of(backend));
}

sycl::device adopt_device(sycl::backend backend, native_handle native) {
  for (const sycl::device& device : devices_of(backend))
    if (impl_of(device).backend.interop().native_device() == native) return device;
  // A mask may show a sub-device beside its parent, so the visible devices had to come first.
  for (const sycl::device& device : devices_of(backend))
    if (device_impl* part = impl_of(device).find_native(native)) return sycl::device(*part);
  fail(sycl::errc::invalid, "make_device: the native device is none of the visible {} devices, and no part of one",
       name_of(backend));
}

sycl::context adopt_context(sycl::backend backend, native_handle native, const sycl::async_handler& handler) {
  std::vector<sycl::device> members;
  backends::held_native adopted;
  for (const sycl::device& device : devices_of(backend)) {
    if (backends::held_native held = impl_of(device).backend.interop().adopt_context(native)) {
      members.push_back(device);
      adopted = std::move(held);
    }
  }
  if (members.empty())
    fail(sycl::errc::invalid,
         "make_context: no visible {} device can work in the native context. Use the one that sycl::get_native gives "
         "for a sycl::context",
         name_of(backend));
  sycl::context made(members, handler);
  impl_of(made).adopted = std::move(adopted);
  return made;
}

sycl::queue adopt_queue(native_handle native, const sycl::context& context, const sycl::async_handler& handler) {
  for (device_impl* device : impl_of(context).devices)
    if (const native_handle adopted = device->backend.interop().adopt_queue(native))
      return sycl::queue(std::make_shared<queue_impl>(context, sycl::device(*device), handler,
                                                      sycl::property::queue::in_order{}, adopted));
  fail(sycl::errc::invalid, "make_queue: the native queue is of no device of the context");
}

} // namespace falx::detail

namespace sycl {

using falx::detail::expect_backend;
using falx::detail::native_handle;

bool opencl::has_extension(const platform& owner, const std::string& extension) {
  expect_backend(backend::opencl, owner.get_backend());
  return falx::detail::lists(falx::detail::impl_of(owner).description.extensions, extension);
}

bool opencl::has_extension(const device& owner, const std::string& extension) {
  expect_backend(backend::opencl, owner.get_backend());
  return falx::detail::lists(falx::detail::impl_of(owner).description.extensions, extension);
}

backend interop_handle::get_backend() const noexcept { return m_state->backend; }

native_handle interop_handle::native_memory(backend asked, const falx::detail::accessor_handle& access) const {
  expect_backend(asked, get_backend());
  auto* record = falx::detail::access_record::of(access.identity());
  if (std::ranges::count(m_state->accesses, falx::detail::counted(record)) == 0 || record->target == target::host_task)
    falx::fail(errc::invalid, "get_native_mem: the accessor is not a device accessor of this command group");
  falx::detail::device_state& device = m_state->streams->device;
  char* start = record->memory->address_on(&device) + record->range.begin;
  m_state->native_memories.push_back(
      device.device.backend.interop().native_memory(native_context(asked), start, record->range.size()));
  return falx::backends::handle_of(m_state->native_memories.back());
}

native_handle interop_handle::native_queue(backend asked) const {
  native_context(asked);
  // HIP's null stream has the handle 0.
  if (m_state->queue != 0 || m_state == falx::detail::running_native_command) return m_state->queue;
  m_state->used_native_queue = true;
  return m_state->streams->first().expose();
}

bool interop_handle::ext_codeplay_has_graph() const noexcept { return m_state->capture != nullptr; }

native_handle interop_handle::native_graph(backend asked) const {
  expect_backend(asked, get_backend());
  if (!ext_codeplay_has_graph())
    falx::fail(errc::invalid, "this function is not adding to a native graph, as ext_codeplay_has_graph tells: enqueue "
                              "its work on the native queue");
  return m_state->capture->graph();
}

native_handle interop_handle::native_device(backend asked) const {
  expect_backend(asked, get_backend());
  return m_state->streams->device.device.backend.interop().native_device();
}

native_handle interop_handle::native_context(backend asked) const {
  expect_backend(asked, get_backend());
  // This is called in any case, because on CUDA and HIP it makes the context the thread's current one.
  const native_handle own = m_state->streams->device.device.backend.interop().native_context();
  return m_state->adopted_context ? falx::backends::handle_of(m_state->adopted_context) : own;
}

} // namespace sycl
