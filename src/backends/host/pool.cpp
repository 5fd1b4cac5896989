#include "backends/host/pool.hpp"

#include "backends/host/threads.hpp"
#include "backends/host/topology.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <thread>

namespace falx::backends::host {
namespace {

/// How long a worker spins before it sleeps. This is several times the cost of waking a thread, so that a program's
/// short serial steps between kernels need no waking.
constexpr microseconds spin_time{500};
/// How long a thread spins if it only waits, since it may be keeping a worker from its core.
constexpr microseconds idle_spin_time{50};
/// How often the standby thread polls, and how many empty polls make it sleep until the next command.
constexpr microseconds standby_period{500};
constexpr microseconds standby_period_with_external_threads{4000};
constexpr int standby_idle_rounds = 8;
/// How many commands of one channel a worker runs before it turns to the others.
constexpr std::uint64_t turn_length = 256;
/// Up to this many channels stay listed while they are idle.
constexpr std::size_t few_channels = 8;

bool has_work(const channel& candidate) { return candidate.has_work(); }
bool is_unfinished(const channel& candidate) { return !candidate.is_drained(); }

} // namespace

pool::pool(core_set cores, bool takes_external_threads)
    : cores_(std::move(cores)), takes_external_threads_(takes_external_threads), bell_(cores_.units) {}

template <typename Predicate> pool::channel_node* pool::find_channel(Predicate accepts, channel_node* after) const {
  channel_node* const first = after != nullptr ? after->next.load() : nullptr;
  for (channel_node* node = first; node != nullptr; node = node->next)
    if (accepts(*node)) return node;
  // `first` may have left the list, or come back at its head, so this cannot stop there.
  for (channel_node* node = first_listed_; node != nullptr; node = node->next)
    if (accepts(*node)) return node;
  return nullptr;
}

channel& pool::open_channel() {
  const std::lock_guard lock(slow_path_mutex());
  // A channel remembers a failure for good, so one that has failed is not reused.
  const auto reusable = std::ranges::find_if(closed_ | std::views::reverse, [](const channel_node* old) {
    return old->is_drained() && old->failure_before(UINT64_MAX) == nullptr;
  });
  if (reusable != closed_.rend()) {
    channel& found = **reusable;
    closed_.erase(std::next(reusable).base());
    return found;
  }
  // Reserve the room now, so that closing a channel cannot fail.
  closed_.reserve(std::bit_ceil(channels_.size() + 1));
  return channels_.emplace_back(bell_, cores_.units);
}

void pool::close_channel(channel& closed) {
  const std::lock_guard lock(slow_path_mutex());
  closed_.push_back(static_cast<channel_node*>(&closed));
}

void pool::link(channel_node& node) {
  {
    const std::lock_guard lock(slow_path_mutex());
    if (node.listed.exchange(true)) return;
    node.next = first_listed_.load();
    first_listed_ = &node;
    ++listed_count_;
  }
  // Ring again, since the push rang while no thread could yet find the channel.
  if (bell_.anyone_asleep()) bell_.ring_for_one();
}

void pool::shorten_list() {
  if (listed_count_.load(std::memory_order_relaxed) <= few_channels) return;
  const std::lock_guard lock(slow_path_mutex());
  for (std::atomic<channel_node*>* link = &first_listed_; channel_node* node = *link;) {
    // Each side writes before it reads, so either a push finds the flag clear or this finds its command.
    node->listed = false;
    if (node->is_drained()) {
      *link = node->next.load();
      --listed_count_;
    } else {
      node->listed = true;
      link = &node->next;
    }
  }
}

void pool::start_threads() {
  const std::vector<cpu_list> homes = slot_homes(cores_, has_several_numa_nodes() ? locate(cores_.cpus) : topology{});
  const std::lock_guard lock(slow_path_mutex());
  for (; thread_count_ < cores_.units; ++thread_count_) {
    start_thread(homes[thread_count_], [this, slot = thread_count_] {
      exchange_float_mode(float_mode_);
      if (slot == 0 && takes_external_threads_) run_standby();
      run_worker(slot);
    });
  }
  started_.store(true, std::memory_order_release);
}

void pool::run_worker(unsigned slot) {
  guarded_pages scratch;
  channel_node* served = nullptr;
  for (;;) {
    bell_.set_searching(slot);
    channel_node* found = nullptr;
    while (!spin_until(spin_time, [&] { return (found = find_channel(has_work, served)) != nullptr; })) {
      shorten_list();
      bell_.sleep_unless(slot, [&] { return find_channel(has_work) != nullptr; });
    }

    bell_.set_busy(slot);
    // A thread that pushed to another channel may have seen this one searching, and so woken nobody.
    const auto is_left_waiting = [&](const channel& other) { return &other != found && other.can_start(); };
    if (bell_.anyone_asleep() && find_channel(is_left_waiting) != nullptr) bell_.ring_for_one();
    found->serve({slot, scratch, found->completed() + turn_length});
    served = found;
  }
}

void pool::run_standby() {
  guarded_pages scratch;
  const auto is_needed = [this] { return find_channel(is_unfinished) != nullptr; };
  for (int idle_rounds = 0;;) {
    shorten_list();
    const bool helped = visited_.exchange(false) || has_external_thread();
    idle_rounds = helped || is_needed() ? 0 : idle_rounds + 1;
    if (idle_rounds == standby_idle_rounds) {
      bell_.park_standby_unless(is_needed);
      idle_rounds = 0;
    }
    std::this_thread::sleep_for(helped ? standby_period_with_external_threads : standby_period);
    if (visited_.load() || has_external_thread())
      serve_neglected(scratch);
    else
      serve_slot_zero(scratch);
  }
}

void pool::serve_slot_zero(guarded_pages& scratch) {
  channel_node* served = nullptr;
  std::uint64_t rounds = 0;
  const auto is_dismissed = [this] { return has_external_thread() || find_channel(is_unfinished) == nullptr; };
  const auto has_news = [&] { return is_dismissed() || find_channel(has_work) != nullptr; };
  while (spin_until(idle_spin_time, has_news) && !is_dismissed()) {
    if ((served = find_channel(has_work, served)) != nullptr) served->serve({0, scratch, served->completed() + 1});
    if (++rounds % turn_length == 0) shorten_list();
  }
}

/// Runs commands that have been ready since the previous poll. External threads serve only their own streams, so
/// another stream could starve while every worker is busy.
void pool::serve_neglected(guarded_pages& scratch) {
  for (channel_node* node = first_listed_; node != nullptr; node = node->next) {
    const std::uint64_t ready = node->can_start() ? node->completed() : UINT64_MAX;
    if (std::exchange(node->unstarted, ready) == ready && ready != UINT64_MAX)
      node->serve({0, scratch, ready + turn_length});
  }
}

pool::external_context* pool::take_context() {
  if (!takes_external_threads_) return nullptr;
  for (external_context& context : contexts_) {
    if (context.taken.load(std::memory_order_relaxed) || context.taken.exchange(true, std::memory_order_acquire))
      continue;
    if (context.stack.reserve(kernel_stack_bytes)) return &context;
    context.taken.store(false, std::memory_order_release);
    break;
  }
  return nullptr;
}

bool pool::has_external_thread() const {
  return std::ranges::any_of(
      contexts_, [](const external_context& context) { return context.taken.load(std::memory_order_relaxed); });
}

/// Runs commands on the calling thread, with a worker's stack size and floating-point mode.
void pool::help(position target, external_context& context) {
  if (!visited_.load(std::memory_order_relaxed)) visited_.store(true, std::memory_order_relaxed);
  auto serve = [&] {
    const auto is_over = [&] { return is_reached(target) || target.in->is_held(); };
    while (spin_until(spin_time, [&] { return is_over() || target.in->has_work(); }) && !is_over())
      target.in->serve({0, context.scratch, target.count});
  };
  const float_mode own_mode = exchange_float_mode(float_mode_);
  call_on_stack(&serve, [](void* function) { (*static_cast<decltype(serve)*>(function))(); }, context.stack.end());
  exchange_float_mode(own_mode);
}

void pool::wait(position target) {
  for (bool slept = false; !is_reached(target);) {
    if (external_context* context = take_context()) {
      help(target, *context);
      context->taken.store(false, std::memory_order_release);
    } else if (!slept) {
      spin_until(idle_spin_time, [&] { return is_reached(target); });
    }
    const std::optional<position> holder = target.in->holder();
    if (is_reached(target)) return;
    if (holder && holder->in->is_rung_by(bell_)) {
      wait(*holder);
      holder->in->announce_progress();
    } else {
      target.in->sleep_before(target.count);
      slept = true;
    }
  }
}

std::vector<position> pool::ends() {
  std::vector<position> result;
  for (channel_node& node : channels_) result.push_back(node.end());
  return result;
}

void pool::forget_threads() {
  for (channel_node& node : channels_) node.drop_unfinished();
  for (external_context& context : contexts_) context.taken = false;
  bell_.reset();
  thread_count_ = 0;
  started_ = false;
}

} // namespace falx::backends::host
