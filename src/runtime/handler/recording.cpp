#include "runtime/handler/recording.hpp"

#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/kernels/loading.hpp"
#include "runtime/queues/interop_state.hpp"
#include "runtime/registry/registry.hpp"

#include <sycl/ext/oneapi/experimental/forward_progress.hpp>

#include <algorithm>

namespace falx::detail {
namespace {

using sycl::errc;

[[gnu::tls_model("initial-exec")]] thread_local recording* current_capture = nullptr;

recording& self(command_group& group) { return static_cast<recording&>(group); }

} // namespace

task_ptr action_state::submit(recording& commands) {
  task_ptr last = submit_group(commands.queue, commands.finish());
  submitted(last);
  return last;
}

command_group::capture::capture(command_group& group) noexcept { current_capture = &self(group); }
command_group::capture::~capture() { current_capture = nullptr; }
recording* recording::capturing() noexcept { return current_capture; }

launch_limits command_group::limits() const {
  const auto& device = static_cast<const recording*>(this)->queue.device.device.description;
  return {device.compute_units, device.limits.max_group_size, device.limits.local_memory_bytes,
          device.type == selection::device_type::cpu};
}

std::size_t command_group::max_group_size(kernel_slot& slot) {
  return prepare(record_for(slot), self(*this).queue.device.device).loaded->max_group_size;
}

std::size_t command_group::reserve_local_memory(std::size_t bytes, std::size_t alignment) {
  return self(*this).launch.reserve_local_memory(bytes, alignment);
}

void command_group::reserve_group_scratch(std::size_t bytes) {
  constexpr std::size_t alignment = 128; // As `__falx_group_scratch_offset` promises.
  self(*this).launch.requests.group_scratch_offset = reserve_local_memory(bytes, alignment);
  self(*this).unrecordable = "work_group_scratch_size: use a local accessor";
}

void command_group::require_root_sync() { self(*this).launch.requests.root_sync = true; }

void command_group::require_progress(int scope, int among, int guarantee) {
  constexpr const char* scopes[] = {"work_item", "sub_group", "work_group", "root_group"};
  constexpr const char* guarantees[] = {"concurrent", "parallel", "weakly_parallel"};
  device_impl& device = self(*this).queue.device.device;
  const auto offered = progress_guarantees(sycl::device(device), execution_scope{scope}, execution_scope{among});
  if (std::ranges::count(offered, forward_progress_guarantee{guarantee}) == 0)
    fail(errc::feature_not_supported,
         "{} cannot give the kernel's {}_progress<{}, {}>: ask its {}_progress_capabilities", device.id, scopes[scope],
         guarantees[guarantee], scopes[among], scopes[scope]);
}

void command_group::limit_automatic_size(int axis, std::size_t most) {
  self(*this).launch.requests.automatic_limits[axis] = most;
}

void command_group::leave_group_size_open() { self(*this).launch.leave_group_size_open(); }

launch_geometry command_group::choose_groups(kernel_slot& slot, const launch_geometry& geometry) {
  return self(*this).launch.choose_groups(record_for(slot), geometry);
}

void* command_group::attach_output(std::size_t bytes, std::size_t zeroed, output_consumer consume) {
  return self(*this).launch.add_output(bytes, zeroed, consume);
}

void command_group::set_kernel(kernel_slot& slot, const void* body, std::size_t bytes,
                               const launch_geometry& geometry) {
  self(*this).set_kernel(record_for(slot), {static_cast<const std::byte*>(body), bytes}, geometry);
}

void command_group::set_scratch(std::size_t pointer_offset, std::size_t bytes) {
  if (auto* launch = std::get_if<kernel_launch>(&self(*this).group.action)) {
    launch->scratch_offset = pointer_offset;
    launch->scratch_bytes = bytes;
  }
}

void command_group::expect_host_read(const void* pointer) {
  self(*this).queue.device.device.backend.expect_host_read(pointer);
}

void command_group::expect_result(const void* pointer) {
  if (auto* launch = std::get_if<kernel_launch>(&self(*this).group.action)) launch->result = pointer;
}

void recording::begin_action(placement where) {
  if (std::exchange(m_has_action, true))
    fail(errc::invalid, "a command group holds one kernel, memory operation or host task: submit the next separately");
  group.accessors.place_at(where);
}

void recording::set_kernel(kernel_record& kernel, std::span<const std::byte> body, const launch_geometry& given) {
  if (given.local_size[0] == automatic_size) [[unlikely]]
    return set_kernel(kernel, body, launch.choose_groups(kernel, given));
  const launch_geometry geometry = launch.is_hierarchical() ? launch.with_item_threads(kernel, given) : given;
  const prepared_kernel* prepared = launch.check(kernel, geometry);
  begin_action(placement::device);
  type = node_type::kernel;
  if (prepared != nullptr) return launch.build(group.action, *prepared, body, geometry);
  if (!graph) return;
  // A node keeps a launch that has no work-items, since its range may be updated.
  launch.build(group.action, prepare(kernel, queue.device.device), body, {});
  std::get<kernel_launch>(group.action).geometry = geometry;
}

void recording::set_copy(const memory_layout& destination, const memory_layout& source) {
  if (destination.bytes() < source.bytes())
    fail(errc::invalid, "cannot copy {} bytes to an accessor of only {}", source.bytes(), destination.bytes());
  if (source.bytes() != 0 && (destination.first == nullptr || source.first == nullptr))
    fail(errc::invalid, "cannot copy {} bytes {} a null pointer", source.bytes(), source.first ? "to" : "from");
  begin_action(placement::device);
  type = node_type::memcpy;
  if (source.bytes() == 0 || (destination.first == source.first && source.row_pitch == destination.row_pitch)) return;
  group.accessors.note_overwritten(source.bytes());
  group.action = memory_copy{destination, source};
}

void recording::set_fill(const memory_layout& destination, std::span<const std::byte> pattern) {
  if (destination.bytes() != 0 && destination.first == nullptr)
    fail(errc::invalid, "cannot fill {} bytes at a null pointer", destination.bytes());
  begin_action(placement::device);
  type = node_type::memfill;
  if (destination.bytes() == 0) return;
  group.accessors.note_overwritten(destination.bytes());
  group.action = memory_fill{destination, byte_block(pattern)};
}

void recording::set_barrier(bool follows_all) {
  begin_action(placement::by_target);
  type = node_type::ext_oneapi_barrier;
  group.order = {.follows_all = follows_all, .precedes_all = true};
}

void recording::set_host_task(std::unique_ptr<host_function> function) {
  std::vector<counted<access_record>> accesses;
  for (const accessor_set::entry& each : group.accessors.entries()) accesses.push_back(each.access);
  type = node_type::host_task;
  group.action = host_call{[function = std::shared_ptr(std::move(function)), streams = queue.streams,
                            backend = queue.errors->backend, adopted = impl_of(queue.context).adopted,
                            accesses = std::move(accesses)] {
    const interop_state state{streams.get(), backend, adopted, accesses};
    function->run(sycl::interop_handle(state));
    if (state.used_native_queue) streams->first().finish();
  }};
}

void recording::follow_node(const task& earlier) {
  if (graph) return;
  auto owner = recorded_node::of(earlier).graph.lock();
  if (!owner || !owner->is_recording())
    fail(errc::invalid, "the event stands for a node of a graph whose recording has ended: depend on the event of the "
                        "graph's submission");
  graph = std::move(owner);
  joins_graph = true;
}

void recording::refuse_arguments() {
  fail(errc::feature_not_supported, "set_arg is only for a kernel that was made from a native one, as by make_kernel");
}

recorded_group&& recording::finish() {
  group.accessors.check_captures();
  if (state) state->finish(*this);
  if (auto* kernel = std::get_if<kernel_launch>(&group.action)) launch.finish(*kernel);
  return std::move(group);
}

} // namespace falx::detail
