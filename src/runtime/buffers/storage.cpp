#include "runtime/buffers/storage.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/scheduler/scheduler.hpp"

#include <cstring>

namespace falx::detail {

storage::storage(std::size_t bytes, std::size_t alignment, host_data initial, std::unique_ptr<host_allocator> allocator,
                 bool must_use_initial)
    : m_bytes(bytes), m_alignment(std::max(alignment, image::host_memory_alignment)), m_initial(std::move(initial)),
      m_allocator(std::move(allocator)), m_must_use_initial(must_use_initial), m_history(bytes) {
  if (m_initial.memory != nullptr) m_history.add_writer({0, bytes}, initial_place, {});
  if (active_checker != nullptr) active_checker->add_buffer(this);
}

storage::~storage() {
  if (active_checker != nullptr) active_checker->remove_buffer(this);
  if (m_host == nullptr || m_host == m_initial.memory) return;
  if (m_allocator)
    m_allocator->deallocate(m_host);
  else
    ::operator delete(m_host, std::align_val_t{m_alignment});
}

std::shared_ptr<storage> storage::make(std::size_t bytes, std::size_t alignment, host_data initial,
                                       std::unique_ptr<host_allocator> allocator, bool must_use_initial) {
  return {new storage(bytes, alignment, std::move(initial), std::move(allocator), must_use_initial), retire};
}

void storage::retire(storage* unused) noexcept {
  const std::vector<task_ptr> users = unused->users();
  if (!std::ranges::all_of(users, &task::under_way)) {
    schedule_on_host(users, unused->m_errors, [unused] { delete unused; });
    return;
  }
  // Only host memory needs this wait, since the pool keeps device memory until running work has finished.
  if (unused->m_host != nullptr || unused->m_initial.memory != nullptr)
    for (const task_ptr& user : users) user->wait();
  delete unused;
}

void storage::allocate_host() {
  const bool writable = m_initial.how == host_data::use::read_write;
  if (m_initial.memory != nullptr &&
      (m_initial.how == host_data::use::read_only || (writable && (m_returns_to_initial || m_must_use_initial)))) {
    m_host = static_cast<char*>(const_cast<void*>(m_initial.memory));
    return;
  }
  const auto attempt = [this]() -> void* {
    if (!m_allocator) return ::operator new(m_bytes, std::align_val_t{m_alignment}, std::nothrow);
    try {
      return m_allocator->allocate();
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  };
  void* memory = attempt();
  if (memory == nullptr) {
    trim_all_pools();
    memory = attempt();
  }
  if (memory == nullptr)
    fail(sycl::errc::memory_allocation, "cannot allocate {} bytes for a buffer on the host", m_bytes);
  m_host = static_cast<char*>(memory);
}

unsigned storage::place_of(device_state* device) {
  if (device == nullptr || device->is_host()) return host_place;
  unsigned index = 0;
  while (index < m_devices.size() && m_devices[index].device != device) ++index;
  if (index == m_devices.size())
    m_devices.push_back({device, pooled_memory(device->memory, m_bytes, "a buffer", m_alignment)});
  return first_device_place + index;
}

device_state* storage::device_at(unsigned place) const {
  return place >= first_device_place ? m_devices[place - first_device_place].device : nullptr;
}

char* storage::address_at(unsigned place) {
  if (place == initial_place) return static_cast<char*>(const_cast<void*>(m_initial.memory));
  if (place != host_place) return m_devices[place - first_device_place].memory.address();
  if (m_host != nullptr) return m_host;
  allocate_host();
  if (active_checker != nullptr)
    active_checker->place_buffer(this, m_host, m_bytes, m_initial.memory == nullptr && !m_allocator);
  return m_host;
}

char* storage::address_on(device_state* device) {
  if (m_bytes == 0) return nullptr;
  const std::lock_guard lock(mutex);
  return address_at(place_of(device));
}

char* storage::initialise_on_host() {
  char* address = address_on(nullptr);
  m_history.add_writer({0, m_bytes}, host_place, {});
  if (active_checker != nullptr) active_checker->place_buffer(this, address, m_bytes, false);
  return address;
}

void storage::set_returns_to_initial(bool returns) {
  const std::lock_guard lock(mutex);
  m_returns_to_initial = returns;
}

bool storage::was_written() {
  const std::lock_guard lock(mutex);
  return m_written;
}

void storage::forget_writes() {
  const std::lock_guard lock(mutex);
  m_written = false;
}

device_state* storage::holder_in(sycl::backend backend) {
  const std::lock_guard lock(mutex);
  for (auto each = m_devices.rbegin(); each != m_devices.rend(); ++each)
    if (sycl::device(each->device->device).get_backend() == backend) return each->device;
  return nullptr;
}

std::vector<task_ptr> storage::users() {
  const std::lock_guard lock(mutex);
  return m_history.users();
}

std::shared_ptr<error_sink> storage::errors() {
  const std::lock_guard lock(mutex);
  return m_errors;
}

void storage::set_lost(const std::exception_ptr& cause) {
  const std::lock_guard lock(mutex);
  m_lost = cause;
}

void storage::throw_if_lost() {
  const std::lock_guard lock(mutex);
  if (m_lost) std::rethrow_exception(m_lost);
}

storage::map::copy storage::best_source(const map::part& part, unsigned destination) const {
  const device_state* to = device_at(destination);
  // The host's memory is best, and next a device that can copy straight to the destination.
  return *std::ranges::min_element(part.copies, {}, [&](const map::copy& held) {
    const device_state* from = device_at(held.place);
    if (from == nullptr) return 0;
    return to != nullptr && &from->device.platform == &to->device.platform ? 1 : 2;
  });
}

void storage::migrate(map::part& part, unsigned destination, const task& user,
                      const std::shared_ptr<stream_set>& streams, std::vector<migration>& started) {
  map::copy source = best_source(part, destination);
  device_state* to = device_at(destination);
  device_state* from = device_at(source.place);
  if (to != nullptr && from != nullptr && &to->device.platform != &from->device.platform) {
    migrate(part, host_place, user, streams, started);
    source = *part.copy_at(host_place);
  }
  char* target = address_at(destination) + part.range.begin;
  const char* origin = address_at(source.place) + part.range.begin;
  if (to == nullptr && from == nullptr) {
    // The user's memory is current only before the first write, so no task can be using the host's copy.
    if (target != origin) std::memcpy(target, origin, part.range.size());
    part.copies.push_back({destination, {}});
    return;
  }
  // The copy goes to the streams of the task that needs it, if it can, so that the two need no marker between them.
  device_state& mover = to != nullptr ? *to : *from;
  const task_ptr copy = task::make(user.errors ? user.errors : m_errors);
  started.push_back({copy, source.producer,
                     memory_copy{rows_at(target, part.range.size()), rows_at(origin, part.range.size())},
                     streams && &streams->device == &mover ? streams : mover.own_streams, weak_from_this()});
  part.copies.push_back({destination, copy});
}

void storage::bring(const requirement& need, const task& user, const std::shared_ptr<stream_set>& streams,
                    std::vector<migration>& started) {
  if (m_lost) std::rethrow_exception(m_lost);
  if (need.range.size() == 0) return;
  const unsigned place = place_of(need.device);
  if (!need.reads) return;
  m_history.for_each_missing(need.range, place, [&](map::part& part) { migrate(part, place, user, streams, started); });
}

void storage::add_conflicts(const requirement& need, task_list& needs) {
  if (need.range.size() == 0) return;
  if (need.writes) return m_history.add_write_conflicts(need.range, needs);
  if (need.reads) m_history.add_read_conflicts(need.range, place_of(need.device), needs);
}

void storage::record(const requirement& need, const task_ptr& user) {
  if (need.range.size() == 0) return;
  if (user->errors && m_errors != user->errors) m_errors = user->errors;
  m_written |= need.writes;
  if (need.writes) return m_history.add_writer(need.range, place_of(need.device), user);
  m_history.add_reader(need.range, place_of(need.device), user);
}

} // namespace falx::detail
