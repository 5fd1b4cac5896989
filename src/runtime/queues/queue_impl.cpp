#include "runtime/queues/queue_impl.hpp"

#include "errors/fail.hpp"
#include "runtime/common/checker.hpp"
#include "runtime/common/clock.hpp"
#include "runtime/devices/context_impl.hpp"
#include "runtime/dispatch/trace.hpp"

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

/// A low priority is the same as a normal one, since no driver has a priority below its default.
stream_priority priority_in(const sycl::property_list& given) {
  namespace hint = sycl::ext::oneapi::property::queue;
  const bool high = given.has_property<hint::priority_high>();
  if (high + given.has_property<hint::priority_normal>() + given.has_property<hint::priority_low>() > 1)
    fail(sycl::errc::invalid, "a queue may have only one of priority_low, priority_normal and priority_high");
  return high ? stream_priority::high : stream_priority::normal;
}

/// A queue of a context that the user made natively has its native queue in that context too.
std::shared_ptr<stream_set> make_streams(const context_impl& context, device_state& device,
                                         const sycl::property_list& given, backends::native_handle adopted) {
  backends::held_native made;
  if (adopted == 0 && context.adopted != nullptr)
    made =
        device.device.backend.interop().new_queue_in(reinterpret_cast<backends::native_handle>(context.adopted.get()));
  if (made != nullptr) adopted = reinterpret_cast<backends::native_handle>(made.get());
  const bool in_order = given.has_property<queue_property::in_order>() || adopted != 0;
  return std::make_shared<stream_set>(device, in_order, adopted, priority_in(given));
}

void drop_off_host(std::vector<task_ptr>& tasks) {
  std::erase_if(tasks, [](const task_ptr& each) { return each->is_off_host(); });
}

checker::action action_of(const command& what) {
  using enum checker::action;
  if (const auto* call = std::get_if<host_call>(&what)) return call->function ? host_task : none;
  if (std::holds_alternative<kernel_launch>(what)) return kernel;
  if (std::holds_alternative<memory_copy>(what)) return copy;
  return std::holds_alternative<memory_fill>(what) ? fill : none;
}

/// Tells the checker of one command. It must be destroyed after the queue's lock, which a host task may need.
class checked_submission {
public:
  ~checked_submission() {
    if (m_awaits) [[unlikely]]
      active_checker->await_host_task();
  }

  [[gnu::noinline]] void announce(const queue_impl& queue, const task& made, const command_request& request) {
    std::vector<checker::id> after;
    for (const task_ptr& earlier : request.after) after.push_back(earlier.get());
    m_awaits = active_checker->submit({&made, &queue, after, action_of(request.what), request.order.follows_all,
                                       request.order.precedes_all || queue.is_in_order()});
  }

private:
  bool m_awaits = false;
};

} // namespace

queue_impl::queue_impl(sycl::context owner, const sycl::device& where, const sycl::async_handler& handler,
                       sycl::property_list given, backends::native_handle adopted)
    : context(std::move(owner)), device(checked_device(context, where, given)), properties(std::move(given)),
      errors(std::make_shared<error_sink>(handler ? handler : impl_of(context).handler, where.get_backend())),
      streams(make_streams(impl_of(context), device, properties, adopted)),
      m_in_order(properties.has_property<queue_property::in_order>()),
      m_profiling(properties.has_property<queue_property::enable_profiling>()) {
  if (active_checker != nullptr) active_checker->add_queue(this);
}

task_ptr queue_impl::submit(const command_request& request, std::pmr::memory_resource* arena) {
  task_ptr made = task::make(errors);
  made->is_time_stamp = std::holds_alternative<time_stamp>(request.what);
  made->profiled = m_profiling || made->is_time_stamp;
  if (made->profiled) made->submit_time = now();
  const queue_order order = request.order;
  const bool uses_buffers = !request.requirements.empty();
  const bool on_host = runs_on_host(request.what);

  checked_submission checked;
  const std::lock_guard lock(m_submitting);
  if (active_checker != nullptr) [[unlikely]]
    checked.announce(*this, *made, request);
  // Most commands depend on the fence alone, or on their events alone, and then need no list of their own.
  task_span needs = m_fence ? task_span(&m_fence, 1) : request.after;
  task_list gathered(arena);
  if (uses_buffers || order.follows_all || (m_fence && !request.after.empty())) {
    gathered.reserve(request.after.size() + 2 * request.requirements.size() + 1);
    for (const task_ptr& earlier : request.after) gathered.push_back(earlier);
    if (m_fence) gathered.push_back(m_fence);
    if (order.follows_all && !m_in_order) add_unfinished(gathered);
    if (uses_buffers) acquire(request.requirements, made, streams, gathered);
    needs = gathered;
  }
  // A host task is noted before it can start, since it may tell another thread to wait for this queue.
  if (on_host) note_held(made);
  schedule({made, needs, std::move(request.what), streams, std::move(request.extras), uses_buffers});

  if (order.follows_all && order.precedes_all)
    note_full_barrier(made);
  else if (!on_host && made->progress() != task::stage::issued)
    note_held(made);
  if (m_in_order || order.precedes_all) m_fence = made;
  return made;
}

void queue_impl::note_held(const task_ptr& made) {
  const std::lock_guard lock(m_held_mutex);
  m_held.add(made, drop_off_host);
}

void queue_impl::note_full_barrier(const task_ptr& barrier) {
  const std::lock_guard lock(m_held_mutex);
  for (const task_ptr& held : m_held.items) m_fenced.add(held, drop_off_host);
  m_held.clear();
  if (barrier->progress() != task::stage::issued) m_held.add(barrier, drop_off_host);
}

void queue_impl::add_unfinished(task_list& tasks) {
  // The held tasks are read before the streams, since one may move to a stream meanwhile.
  {
    const std::lock_guard lock(m_held_mutex);
    for (const task_ptr& held : m_held.items)
      if (!held->finished()) tasks.push_back(held);
  }
  for (stream& each : streams->streams())
    if (task_ptr last = each.last_task(); last && !last->finished()) tasks.push_back(std::move(last));
}

std::shared_ptr<graph_recorder> queue_impl::locked_recorder() {
  const std::lock_guard lock(m_recorder_mutex);
  return m_recorder;
}

std::shared_ptr<graph_recorder> queue_impl::exchange_recorder(const graph_recorder* expected,
                                                              std::shared_ptr<graph_recorder> next) {
  const std::lock_guard lock(m_recorder_mutex);
  if (m_recorder.get() != expected) return m_recorder;
  m_is_recording = next != nullptr;
  return std::exchange(m_recorder, std::move(next));
}

void queue_impl::wait() {
  if (m_is_recording)
    fail(sycl::errc::invalid, "cannot wait for a queue that is recording to a graph: call end_recording first");
  std::vector<task_ptr> held;
  {
    const std::lock_guard lock(m_held_mutex);
    for (auto* list : {&m_fenced.items, &m_held.items}) {
      drop_off_host(*list);
      held.insert(held.end(), list->begin(), list->end());
    }
  }
  // The last task is waited for first, since in a chain the others have then finished too.
  for (auto each = held.rbegin(); each != held.rend(); ++each) (*each)->wait_until_off_host();
  for (stream& each : streams->streams()) {
    try {
      each.finish();
    } catch (...) {
      errors->add(std::current_exception(), error_sink::origin::device);
    }
  }
}

bool queue_impl::empty() {
  {
    const std::lock_guard lock(m_held_mutex);
    // This keeps a program that polls from copying a long list each time.
    auto& held = m_held.items;
    while (!held.empty() && held.back()->is_off_host()) held.pop_back();
    if (!held.empty() && !held.back()->under_way()) return false;
  }
  task_list tasks;
  add_unfinished(tasks);
  return std::ranges::all_of(tasks, &task::poll);
}

} // namespace falx::detail
