// What a command group records. submission.cpp turns it into commands.

#include "runtime/queues/recording.hpp"

#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/kernels/globals.hpp"
#include "runtime/kernels/launch_checks.hpp"
#include "runtime/kernels/lookup.hpp"
#include "runtime/sizes.hpp"

#include <cstring>

namespace falx::detail {
namespace {

using sycl::errc;

[[gnu::tls_model("initial-exec")]] thread_local recording* current_capture = nullptr;

recording& self(command_group& group) { return static_cast<recording&>(group); }

} // namespace

command_group::capture::capture(command_group& group) noexcept { current_capture = &self(group); }
command_group::capture::~capture() { current_capture = nullptr; }
recording* recording::capturing() noexcept { return current_capture; }

launch_limits command_group::limits() const {
  const auto& device = static_cast<const recording*>(this)->queue.device.device.description;
  return {device.compute_units, device.limits.max_group_size, device.limits.local_memory_bytes,
          device.type == selection::device_type::cpu};
}

std::size_t command_group::max_group_size(kernel_slot& slot) {
  return record_for(slot).prepare(self(*this).queue.device.device).loaded->max_group_size;
}

std::size_t command_group::reserve_local_memory(std::size_t bytes, std::size_t alignment) {
  return self(*this).reserve_local(bytes, alignment);
}

void* command_group::attach_output(std::size_t bytes, std::size_t zeroed, output_consumer consume) {
  return self(*this).attach(bytes, zeroed, consume);
}

void command_group::set_kernel(kernel_slot& slot, const void* body, std::size_t bytes,
                               const launch_geometry& geometry) {
  self(*this).set_kernel(record_for(slot), {static_cast<const std::byte*>(body), bytes}, geometry);
}

void command_group::set_scratch(std::size_t pointer_offset, std::size_t bytes) {
  self(*this).set_scratch(pointer_offset, bytes);
}

void command_group::expect_result(const void* pointer) { self(*this).expect_result(pointer); }

recording::accessed* recording::find(const access_record& access) {
  if (constexpr std::size_t most_searched = 32; m_accesses.size() > most_searched) {
    auto& places = m_places ? *m_places : m_places.emplace(&m_arena);
    for (std::size_t i = places.size(); i < m_accesses.size(); ++i) places.emplace(m_accesses[i].access.get(), i);
    const auto place = places.find(&access);
    return place != places.end() ? &m_accesses[place->second] : nullptr;
  }
  const auto found =
      std::ranges::find_if(m_accesses, [&](const accessed& each) { return each.access.get() == &access; });
  return found != m_accesses.end() ? &*found : nullptr;
}

device_state* recording::device_for(const access_record& access) const {
  const bool on_host =
      m_placement == placement::by_target ? access.target == sycl::target::host_task : m_placement == placement::host;
  return on_host ? nullptr : &queue.device;
}

void* recording::require(access_record& access) {
  if (access.access) fail(errc::invalid, "a host accessor cannot be used by a command group");
  void* address = access.address_on(device_for(access));
  if (find(access) == nullptr) m_accesses.push_back({counted(&access)});
  return address;
}

void* recording::capture_accessor(access_record& access) noexcept {
  try {
    if (find(access) == nullptr) m_unbound.emplace_back(&access);
    // Only a kernel is captured before its action has begun.
    return access.address_on(m_has_action ? device_for(access) : &queue.device);
  } catch (...) {
    m_capture_failure = std::current_exception();
    return nullptr;
  }
}

memory_layout recording::locate(access_record& access, bool writing) {
  place_at(placement::device);
  require(access);
  if (writing) m_destination = &access;
  return access.layout_on(&queue.device);
}

std::size_t recording::reserve_local(std::size_t bytes, std::size_t alignment) {
  const std::size_t offset = m_local_bytes < SIZE_MAX / 2 ? round_up(m_local_bytes, alignment) : m_local_bytes;
  if (__builtin_add_overflow(offset, bytes, &m_local_bytes)) m_local_bytes = SIZE_MAX;
  return offset;
}

void* recording::attach(std::size_t bytes, std::size_t zeroed, output_consumer consume) {
  if (!m_outputs) m_outputs = std::make_shared<kernel_outputs>(queue.device, queue.errors);
  return m_outputs->add(bytes, zeroed, consume);
}

void recording::use_bundle(std::shared_ptr<const bundle_impl> bundle) {
  if (bundle->context != queue.context)
    fail(errc::invalid, "the kernel bundle belongs to another context than the queue");
  if (!m_constants.empty())
    fail(errc::invalid, "a command group that sets specialization constants cannot also use a kernel bundle");
  m_bundle = std::move(bundle);
}

constant_values& recording::own_constants() {
  if (m_bundle)
    fail(errc::invalid, "a command group that uses a kernel bundle has that bundle's specialization constants");
  return m_constants;
}

void recording::begin_action(placement where) {
  if (std::exchange(m_has_action, true))
    fail(errc::invalid, "a command group holds one kernel, memory operation or host task: submit the next separately");
  m_placement = where;
}

std::span<std::byte> recording::allocate(std::size_t bytes, std::size_t alignment) {
  return {static_cast<std::byte*>(m_arena.allocate(bytes, alignment)), bytes};
}

void recording::set_kernel(kernel_record& kernel, std::span<const std::byte> body, const launch_geometry& geometry) {
  const image::kernel& described = kernel.description;
  device_impl& device = queue.device.device;
  if (m_bundle && !m_bundle->has(kernel))
    fail(errc::kernel_not_supported, "kernel {} is not in the command group's kernel bundle", described.name);
  const prepared_kernel& prepared = kernel.prepare(device);
  const bool has_groups = described.kind == kernel_kind::nd_range;
  if (m_captured_local && !has_groups)
    fail(errc::kernel_argument, "kernel {} captures a local accessor, so it must be launched over an nd_range",
         described.name);
  const std::size_t local_bytes = has_groups ? m_local_bytes : 0;
  const bool has_items = check_launch({described, *prepared.loaded, device.description.limits, geometry, local_bytes,
                                       m_logical_groups ? &*m_logical_groups : nullptr});
  begin_action(placement::device);
  if (!has_items) return;

  const auto bytes = allocate(std::max<std::size_t>(described.argument_bytes, body.size()) + kernel.constant_bytes,
                              std::max<std::size_t>(described.argument_alignment, alignof(std::max_align_t)));
  std::ranges::fill(std::ranges::copy(body, bytes.begin()).out, bytes.end(), std::byte{});
  for (const bound_variable& global : kernel.globals) {
    const void* address = global_on(queue.device, global.variable, global.bytes);
    std::memcpy(&bytes[global.pointer_offset], &address, sizeof address);
  }
  m_request.what.action = kernel_work{&prepared, geometry, local_bytes};
  m_request.what.bytes = bytes;
}

void recording::expect_result(const void* pointer) {
  if (auto* launch = std::get_if<kernel_work>(&m_request.what.action)) launch->result = pointer;
}

void recording::set_scratch(std::size_t pointer_offset, std::size_t bytes) {
  if (auto* launch = std::get_if<kernel_work>(&m_request.what.action)) {
    launch->scratch_offset = pointer_offset;
    launch->scratch_bytes = bytes;
  }
}

void recording::set_host_task(std::unique_ptr<host_function> function) {
  interop_state state{queue.streams, queue.errors->backend, impl_of(queue.context).adopted};
  for (const accessed& each : m_accesses) state.accesses.push_back(each.access);
  m_request.what.action = host_work{[task = std::shared_ptr(std::move(function)), state = std::move(state)] {
    task->run(sycl::interop_handle(state));
    if (state.used_native_queue) state.streams->first().finish();
    state.native_memories.clear();
  }};
}

void recording::note_overwritten(std::size_t bytes) {
  if (m_destination != nullptr && m_destination->range.size() == bytes) find(*m_destination)->overwritten = true;
}

void recording::set_copy(const memory_layout& destination, const memory_layout& source) {
  if (destination.bytes() < source.bytes())
    fail(errc::invalid, "cannot copy {} bytes to an accessor of only {}", source.bytes(), destination.bytes());
  if (source.bytes() != 0 && (destination.first == nullptr || source.first == nullptr))
    fail(errc::invalid, "cannot copy {} bytes {} a null pointer", source.bytes(), source.first ? "to" : "from");
  begin_action(placement::device);
  if (source.bytes() == 0 || (destination.first == source.first && source.row_pitch == destination.row_pitch)) return;
  note_overwritten(source.bytes());
  m_request.what.action = copy_work{destination, source};
}

void recording::set_fill(const memory_layout& destination, std::span<const std::byte> pattern) {
  if (destination.bytes() != 0 && destination.first == nullptr)
    fail(errc::invalid, "cannot fill {} bytes at a null pointer", destination.bytes());
  begin_action(placement::device);
  if (destination.bytes() == 0) return;
  note_overwritten(destination.bytes());
  m_request.what.action = fill_work{destination};
  m_request.what.bytes = allocate(pattern.size(), alignof(std::max_align_t));
  std::ranges::copy(pattern, m_request.what.bytes.begin());
}

void recording::set_barrier(bool follows_all) {
  begin_action(placement::by_target);
  m_request.follows_all = follows_all;
  m_request.precedes_all = true;
}

} // namespace falx::detail
