// Buffers, from and to native memory objects.

#include "backends/native_objects.hpp"
#include "errors/fail.hpp"
#include "runtime/buffers/buffer_impl.hpp"
#include "runtime/queues/queue_impl.hpp"
#include "runtime/streams/workers.hpp"

#include <sycl/interop.hpp>

namespace falx::detail {
namespace {

using backends::handle_of;
using backends::held_native;

/// A memory object has no address that kernels could use, so a buffer copies it in and out, on one device.
class copied_memory final : public native_origin {
public:
  copied_memory(native_handle memory, const sycl::context& owner)
      : native_origin(owner), m_device(main_device(impl_of(owner))),
        m_memory(m_device.backend.interop().objects()->hold(backends::native_kind::memory, memory)),
        m_queue(owner, sycl::device(m_device), {}, sycl::property::queue::in_order{}) {}

  void read_into(storage& memory, byte_range range, task_span after) {
    copy(memory, range, after, true);
    memory.forget_writes();
  }

  void write_back(storage& memory, byte_range range) override {
    copy(memory, range, {}, false)->wait();
    m_queue.errors->throw_unhandled();
  }

private:
  task_ptr copy(storage& memory, byte_range range, task_span after, bool inwards) {
    backends::interop& driver = m_device.backend.interop();
    const held_native own = driver.native_memory(native_context_of(impl_of(context), m_device),
                                                 memory.address_on(&m_queue.device) + range.begin, range.size());
    native_call call{
        [objects = driver.objects(), to = inwards ? own : m_memory, from = inwards ? m_memory : own,
         range](native_handle queue) { objects->copy(queue, handle_of(to), handle_of(from), range.size()); }};
    const requirement need{&memory, range, &m_queue.device, !inwards, inwards};
    const auto on_failure = [weak = memory.weak_from_this()](const std::exception_ptr& cause) {
      if (const auto alive = weak.lock()) alive->set_lost(cause);
    };
    return m_queue.submit({std::move(call), after, {&need, 1}, {}, {on_failure}}, std::pmr::new_delete_resource());
  }

  device_impl& m_device;
  held_native m_memory;
  queue_impl m_queue;
};

/// Returns the device of that back end whose copy of the buffer the user gets.
device_state& device_for(sycl::backend backend, const buffer_impl& buffer, const native_origin* origin) {
  if (origin != nullptr) {
    expect_backend(backend, origin->context.get_backend());
    return state_of(main_device(impl_of(origin->context)));
  }
  if (device_state* holder = buffer.memory->holder_in(backend)) return *holder;
  for (const sycl::platform& each : sycl::platform::get_platforms())
    if (each.get_backend() == backend) return state_of(main_device(impl_of(each.khr_get_default_context())));
  fail(sycl::errc::backend_mismatch, "get_native: no visible device has the back end that the buffer was asked for");
}

} // namespace

std::size_t native_size(native_handle memory, const sycl::context& owner) {
  device_impl& device = main_device(impl_of(owner));
  return device.backend.interop().objects()->size_of(memory, native_context_of(impl_of(owner), device));
}

void adopt_memory(const buffer_handle& buffer, native_handle memory, const sycl::context& owner,
                  const sycl::event& available) {
  buffer_impl& own = *buffer.impl();
  if (own.range.size() == 0) fail(sycl::errc::invalid, "make_buffer: the memory object is smaller than one element");
  auto origin = std::make_unique<copied_memory>(memory, owner);
  const task_ptr earlier(task_of(available));
  origin->read_into(*own.memory, own.range, {&earlier, earlier ? 1U : 0U});
  own.origin = std::move(origin);
}

native_handle native_of(sycl::backend backend, const buffer_handle& buffer) {
  const buffer_impl& own = *buffer.impl();
  if (own.range.size() == 0) return 0;
  const native_origin* origin = (own.parent ? *own.parent : own).origin.get();
  device_state& device = device_for(backend, own, origin);
  // The user may write through the handle, so that device's copy becomes the only current one.
  const bool writable = own.memory->initial().how != host_data::use::read_only;
  const host_access access({own.memory.get(), own.range, &device, true, writable});

  backends::interop& driver = device.device.backend.interop();
  const native_handle context =
      origin != nullptr ? native_context_of(impl_of(origin->context), device.device) : driver.native_context();
  const held_native memory =
      driver.native_memory(context, own.memory->address_on(&device) + own.range.begin, own.range.size());
  // Freeing the storage may call the driver, which the driver's own callback must not do.
  const auto drop = [](std::shared_ptr<storage>* kept) { workers::post([kept](bool /*orphaned*/) { delete kept; }); };
  driver.objects()->keep_with(handle_of(memory), {new std::shared_ptr(own.memory), drop});
  driver.retain(backends::native_kind::memory, handle_of(memory));
  return handle_of(memory);
}

} // namespace falx::detail
