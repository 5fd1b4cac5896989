#include "runtime/queues/queue_impl.hpp"

#include "errors/fail.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/scheduler/scheduler.hpp"
#include "runtime/scheduler/trace.hpp"

namespace falx::detail {
namespace {

namespace queue_property = sycl::property::queue;

device_state& checked_device(const sycl::context& owner, const sycl::device& where, const sycl::property_list& given) {
  device_impl& device = impl_of(where);
  if (!impl_of(owner).contains(device)) fail(sycl::errc::invalid, "device {} is not in the queue's context", device.id);
  if (given.has_property<queue_property::enable_profiling>() && !device.has(sycl::aspect::queue_profiling))
    fail(sycl::errc::feature_not_supported, "device {} has no aspect::queue_profiling", device.id);
  trace::start();
  return state_of(device);
}

/// A queue of a context that the user made natively has its native queue in that context too.
std::shared_ptr<stream_set> make_streams(const context_impl& context, device_state& device, bool in_order,
                                         backends::native_handle adopted) {
  backends::held_native made;
  if (adopted == 0 && context.adopted != nullptr)
    made =
        device.device.backend.interop().new_queue_in(reinterpret_cast<backends::native_handle>(context.adopted.get()));
  if (made != nullptr) adopted = reinterpret_cast<backends::native_handle>(made.get());
  return std::make_shared<stream_set>(device, in_order || adopted != 0, adopted);
}

void drop_accounted_for(std::vector<command_ptr>& commands) {
  std::erase_if(commands, [](const command_ptr& each) { return each->is_accounted_for(); });
}

} // namespace

queue_impl::queue_impl(sycl::context owner, const sycl::device& where, const sycl::async_handler& handler,
                       sycl::property_list given, backends::native_handle adopted)
    : context(std::move(owner)), device(checked_device(context, where, given)), properties(std::move(given)),
      errors(std::make_shared<error_sink>(handler ? handler : impl_of(context).handler, where.get_backend())),
      streams(make_streams(impl_of(context), device, properties.has_property<queue_property::in_order>(), adopted)),
      m_in_order(properties.has_property<queue_property::in_order>()),
      m_profiling(properties.has_property<queue_property::enable_profiling>()) {}

command_ptr queue_impl::submit(command_request&& request, std::pmr::memory_resource* arena) {
  command_ptr made = command::make(errors);
  made->profiled = m_profiling;
  if (m_profiling) made->submit_time = now();
  command_list needs(arena);
  needs.reserve(request.after.size() + 2 * request.requirements.size() + 1);
  needs.assign(request.after.begin(), request.after.end());

  const std::lock_guard lock(m_mutex);
  if (m_fence) needs.push_back(m_fence);
  if (request.follows_all && !m_in_order) add_unfinished(needs);
  const bool uses_buffers = !request.requirements.empty();
  if (uses_buffers) acquire(request.requirements, made, streams, needs);
  schedule({made, needs, std::move(request.what), streams, uses_buffers});

  if (request.follows_all && request.precedes_all) {
    for (const command_ptr& held : m_held.items) m_fenced.add(held, drop_accounted_for);
    m_held.clear();
  }
  if (made->progress() != command::stage::issued) m_held.add(made, drop_accounted_for);
  if (m_in_order || request.precedes_all) m_fence = made;
  return made;
}

void queue_impl::add_unfinished(command_list& commands) const {
  // In this order, since a held command may move to a stream meanwhile.
  for (const command_ptr& held : m_held.items)
    if (!held->finished()) commands.push_back(held);
  for (stream* each : streams->streams())
    if (command_ptr last = each->last_command(); last && !last->finished()) commands.push_back(std::move(last));
}

void queue_impl::wait() {
  std::vector<command_ptr> held;
  {
    const std::lock_guard lock(m_mutex);
    for (auto* list : {&m_fenced.items, &m_held.items}) {
      drop_accounted_for(*list);
      held.insert(held.end(), list->begin(), list->end());
    }
  }
  // Last first, which in a chain is the only one that blocks.
  for (auto each = held.rbegin(); each != held.rend(); ++each) (*each)->wait_until_accounted_for();
  for (stream* each : streams->streams()) {
    try {
      each->finish();
    } catch (...) {
      errors->add(std::current_exception(), error_sink::origin::device);
    }
  }
}

bool queue_impl::empty() {
  command_list commands;
  {
    const std::lock_guard lock(m_mutex);
    // This keeps a program that polls from copying a long list each time.
    auto& held = m_held.items;
    while (!held.empty() && held.back()->is_accounted_for()) held.pop_back();
    if (!held.empty() && !held.back()->under_way()) return false;
    add_unfinished(commands);
  }
  return std::ranges::all_of(commands, &command::poll);
}

} // namespace falx::detail
