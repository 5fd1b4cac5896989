#include "runtime/common/checker.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/queues/queue_impl.hpp"

namespace sycl {
namespace {

using falx::detail::queue_impl;

context default_context_for(const device& where) {
  const context& shared = falx::detail::impl_of(where).platform.default_context();
  return falx::detail::impl_of(shared).contains(falx::detail::impl_of(where)) ? shared : context(where);
}

/// Calls a function that returns whether the queue's commands have finished, and tells the checker if they have.
template <typename Ask> bool have_finished(const queue_impl& commands, Ask ask) {
  using falx::detail::active_checker;
  if (active_checker == nullptr) return ask();
  const std::shared_ptr<void> token = active_checker->commands_of(&commands);
  const bool finished = ask();
  if (finished) active_checker->waited_for_commands(token);
  return finished;
}

void wait_for(queue_impl& commands) {
  have_finished(commands, [&] { return commands.wait(), true; });
}

} // namespace

queue::queue(const device& where, const async_handler& on_errors, const property_list& props)
    : queue(default_context_for(where), where, on_errors, props) {}

queue::queue(const context& owner, const device& where, const async_handler& on_errors, const property_list& props)
    : m_impl(std::make_shared<queue_impl>(owner, where, on_errors, props)) {}

backend queue::get_backend() const noexcept { return m_impl->errors->backend; }
context queue::get_context() const { return m_impl->context; }
device queue::get_device() const { return device(m_impl->device.device); }
const property_list& queue::properties() const noexcept { return m_impl->properties; }

context info::queue::context::query(const sycl::queue& object) { return object.get_context(); }
device info::queue::device::query(const sycl::queue& object) { return object.get_device(); }

void queue::wait() const {
  wait_for(*m_impl);
  m_impl->errors->throw_unhandled();
}

void queue::wait_and_throw() const {
  wait_for(*m_impl);
  throw_asynchronous();
}

void queue::throw_asynchronous() const { m_impl->errors->deliver(); }

bool queue::khr_empty() const {
  return have_finished(*m_impl, [this] { return m_impl->empty(); });
}

event queue::memcpy(void* destination, const void* source, std::size_t bytes, events after) {
  return submit([&](handler& group) { group.depends_on(after), group.memcpy(destination, source, bytes); });
}

event queue::memset(void* destination, int value, std::size_t bytes, events after) {
  return submit([&](handler& group) { group.depends_on(after), group.memset(destination, value, bytes); });
}

event queue::prefetch(const void* memory, std::size_t bytes, events after) {
  return submit([&](handler& group) { group.depends_on(after), group.prefetch(memory, bytes); });
}

event queue::mem_advise(const void* memory, std::size_t bytes, int advice, events after) {
  return submit([&](handler& group) { group.depends_on(after), group.mem_advise(memory, bytes, advice); });
}

event queue::ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                                 std::size_t source_pitch, std::size_t width, std::size_t height, events after) {
  return ext_oneapi_copy2d(static_cast<const char*>(source), source_pitch, static_cast<char*>(destination),
                           destination_pitch, width, height, after);
}

event queue::ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height,
                                 events after) {
  return ext_oneapi_fill2d(destination, pitch, static_cast<unsigned char>(value), width, height, after);
}

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler& group) { group.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(events after) {
  return submit([&](handler& group) { group.ext_oneapi_barrier(after); });
}

} // namespace sycl
