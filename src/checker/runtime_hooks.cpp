// Answers libfalx's calls, and installs the checker when its library is loaded.

#include "checker/base/budget.hpp"
#include "checker/host/accesses.hpp"
#include "checker/host/interceptors.hpp"
#include "checker/kernels/launch.hpp"
#include "checker/memory/atomics.hpp"
#include "checker/memory/faults.hpp"
#include "checker/memory/shadow.hpp"
#include "checker/order/commands.hpp"

#include <pthread.h>

#include <thread>

namespace falx::checking {
namespace {

FALX_THREAD_VARIABLE bool is_replaying = false;
/// Whether the command that this thread has just submitted runs on another thread.
FALX_THREAD_VARIABLE bool runs_elsewhere = false;

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// One side of a copy, or a fill.
struct command_side {
  const void* first;
  std::array<std::uint64_t, 3> extent;
  std::array<std::uint64_t, 2> pitch;
  operation what;
  /// For a source, where it is copied to.
  const command_side* destination = nullptr;

  std::size_t span() const { return (extent[2] - 1) * pitch[1] + (extent[1] - 1) * pitch[0] + extent[0]; }
};

/// Returns false if the memory is not valid.
bool check_side(const actor& command, const command_side& side) {
  const std::uint32_t context = add_context({command.agent, 0, agents[command.agent].origin, side.what});
  const live_access whole{command, context, number_of(side.first), side.span()};
  const bool is_usm = arena.contains(whole.address);
  allocation* const owner = is_usm ? find_valid(whole) : nullptr;
  if (is_usm && owner == nullptr) return false;
  bool has_value = false;
  for (std::uint64_t slice = 0; slice != side.extent[2]; ++slice)
    for (std::uint64_t row = 0; row != side.extent[1]; ++row)
      has_value |=
          check_access({command, context, whole.address + slice * side.pitch[1] + row * side.pitch[0], side.extent[0]});
  if (side.destination == nullptr || owner == nullptr) return true;
  if (has_value)
    note_copy_to_host(whole, *owner, {number_of(side.destination->first), side.destination->span()});
  else
    check_initialised(whole, *owner);
  emit_held();
  return true;
}

void mark_freed(allocation& memory, place where) {
  if (!std::exchange(memory.is_freed, true)) memory.freed = where;
  ++arena_generation;
}

class hooks final : public detail::checker {
  void* allocate(backends::memory_kind kind, std::size_t bytes, std::size_t alignment) override {
    using enum allocation::kind;
    const checking::locked guard;
    allocation& made = checking::allocate(kind == backends::memory_kind::device ? device
                                          : kind == backends::memory_kind::host ? host
                                                                                : shared,
                                          bytes, alignment);
    made.made = current_place();
    if (made.type == device) poison(made);
    return reinterpret_cast<void*>(made.start);
  }

  void release(void* address) override {
    const checking::locked guard;
    allocation& freed = nearest_allocation(number_of(address));
    mark_freed(freed, current_place());
    forget(freed.start, __builtin_align_up(freed.capacity, page_bytes));
    // A command that has yet to run may use it. That is reported, and the program goes on as it would unchecked.
    if (unfinished_commands() == 0) discard_contents(freed);
  }

  void describe(void* address, std::string_view purpose) override {
    const checking::locked guard;
    allocation& own = nearest_allocation(number_of(address));
    own.purpose = purpose;
    own.is_poisoned = false;
  }

  void mark_scratch(void* address) override {
    const checking::locked guard;
    nearest_allocation(number_of(address)).is_scratch = true;
  }

  void check_free(void* address) override {
    const checking::locked guard;
    checking::check_free(number_of(address), nearest_allocation(number_of(address)).bytes, operation::sycl_free);
  }

  void lend(void* address, std::size_t bytes, bool is_whole) override {
    const checking::locked guard;
    forget(number_of(address), bytes);
    if (!is_whole) return;
    allocation& block = nearest_allocation(number_of(address));
    const bool is_unused = unfinished_commands() == 0;
    block.is_freed = false;
    block.made = current_place();
    block.bytes = is_unused ? bytes : block.capacity;
    ++arena_generation;
  }

  void take_back(id task, void* address) override {
    const checking::locked guard;
    node* const freeing = finished_node(task);
    if (freeing == nullptr) return;
    allocation& block = nearest_allocation(number_of(address));
    const actor command{.agent = add_agent({agent::kind::async_free, current_place()}), .known = freeing->self.known};
    const place where = agents[command.agent].origin;
    check_access({command, add_context({command.agent, 0, where, operation::sycl_free}), block.start, block.bytes},
                 false);
    mark_freed(block, where);
  }

  void add_buffer(id buffer) override {
    const checking::locked guard;
    buffer_memory[buffer] = {.type = allocation::kind::buffer, .made = current_place()};
  }

  void place_buffer(id buffer, void* memory, std::size_t bytes, bool is_blank) override {
    const checking::locked guard;
    allocation& own = buffer_memory.at(buffer);
    own.start = number_of(memory);
    own.bytes = bytes;
    own.is_poisoned = false;
    if (is_blank) forget(own.start, bytes);
    if (is_blank) poison(own);
  }

  void use_buffer(id task, id buffer, std::size_t begin, std::size_t end, bool writes) override {
    const checking::locked guard;
    checking::use_buffer(task, buffer, begin, end, writes);
  }

  void waited_for_buffer(id buffer) override {
    const checking::locked guard;
    checking::waited_for_buffer(buffer);
  }

  void remove_buffer(id buffer) override {
    const checking::locked guard;
    checking::remove_buffer(buffer);
    const allocation gone = std::move(buffer_memory.extract(buffer).mapped());
    if (!arena.contains(gone.start)) forget(gone.start, gone.bytes);
  }

  void request_access(id task) override {
    const checking::locked guard;
    checking::request_access(task);
  }

  void grant_access(id task) override {
    const checking::locked guard;
    if (const node* granted = checking::begin(task)) acquire_here(granted->self.known);
  }

  void end_access(id task) override {
    const checking::locked guard;
    node* const ended = running_node(task);
    if (ended == nullptr) return;
    ended->self.known.join(release_here());
    checking::finish(*ended);
  }

  void add_queue(id queue) override {
    const checking::locked guard;
    checking::add_queue(queue);
  }

  bool submit(const submitted_command& command) override {
    const checking::locked guard;
    checking::submit(command, !is_replaying);
    runs_elsewhere = command.what == action::host_task;
    return command.what != action::none && unfinished_commands() == 1;
  }

  /// A task that outlasts the wait may be waiting for its submitter, and so may later ones. So each halves the wait.
  void await_host_task() override {
    if (!runs_elsewhere) return;
    const auto deadline = std::chrono::steady_clock::now() + m_patience.load();
    while (checking::locked(), unfinished_commands() != 0) {
      if (std::chrono::steady_clock::now() >= deadline) return m_patience.store(m_patience.load() / 2);
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }

  void set_replaying(bool replaying) override { is_replaying = replaying; }

  void waited_for(id task) override {
    const checking::locked guard;
    checking::waited_for(task);
  }

  std::shared_ptr<void> commands_of(id queue) override {
    const checking::locked guard;
    const auto destroy = [](std::shared_ptr<node>* token) {
      const checking::locked again;
      delete token;
    };
    return std::shared_ptr<std::shared_ptr<node>>(new std::shared_ptr(checking::commands_of(queue)), destroy);
  }

  void waited_for_commands(const std::shared_ptr<void>& token) override {
    const checking::locked guard;
    if (const auto& commands = *static_cast<std::shared_ptr<node>*>(token.get())) checking::waited_for(*commands);
  }

  void locked(id mutex) override { checking::locked(), acquire_object(mutex); }
  void unlocking(id mutex) override { checking::locked(), release_object(mutex); }

  void begin(id task) override {
    const checking::locked guard;
    node* const started = checking::begin(task);
    if (started == nullptr || started->self.agent == 0 || agents[started->self.agent].type != agent::kind::host_task)
      return;
    has_unseen_writers = true;
    begin_acting(started->self);
    m_host_tasks.emplace(task, started);
  }

  void finish(id task) override {
    const checking::locked guard;
    node* const ended = running_node(task);
    if (ended == nullptr) return;
    if (!sees_threads && m_host_tasks.contains(task)) ended->self.known.join(release_here());
    checking::finish(*ended);
  }

  void leave(id task) override {
    const checking::locked guard;
    if (const auto left = m_host_tasks.extract(task)) left.mapped()->self.known.join(end_acting(left.mapped()->self));
  }

  std::unique_ptr<launch> prepare(id task, const image::kernel& description, const image::checked_kernel& code,
                                  const backends::launch& shape) override {
    const checking::locked guard;
    return make_launch(task, description, code, shape);
  }

  void note_unchecked_kernel() override { checking::locked(), has_unseen_writers = runs_elsewhere = true; }

  bool check_copy(id task, const backends::transfer& box) override {
    const checking::locked guard;
    const node* const copying = running_node(task);
    if (copying == nullptr) return true;
    const command_side destination{box.destination, box.extent, box.destination_pitch, operation::write};
    const bool can_read =
        check_side(copying->self, {box.source, box.extent, box.source_pitch, operation::read, &destination});
    return check_side(copying->self, destination) && can_read;
  }

  bool check_fill(id task, void* destination, std::size_t bytes) override {
    const checking::locked guard;
    const node* const filling = running_node(task);
    return filling == nullptr || check_side(filling->self, {destination, {bytes, 1, 1}, {}, operation::write});
  }

  void set_machine_memory(std::uint64_t bytes) override { checking::locked(), set_default_memory_limit(bytes); }

  std::atomic<std::chrono::microseconds> m_patience{std::chrono::milliseconds(250)};
  /// The host tasks that are running, or whose functions are being destroyed.
  std::map<id, node*> m_host_tasks;
};

/// The handler is registered before the program's, so it runs after them and after all destructors.
bool install() {
  read_memory_limit();
  read_report_settings();
  if (!detail::install_checker(*new hooks))
    stop("a checked library was loaded after the program had begun to use SYCL; link the program with -fsanitize=sycl");
  start_intercepting(reinterpret_cast<const void*>(&detail::install_checker));
  pthread_atfork(take_lock, release_lock, [] { forget_reports(), release_lock(); });
  on_exit([](int status, void*) { conclude(status); }, nullptr);
  return true;
}

[[maybe_unused]] const bool is_installed = install();

} // namespace
} // namespace falx::checking
