#include "backends/host/pool.hpp"

#include "backends/host/threads.hpp"
#include "backends/host/topology.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <thread>

namespace falx::backends::host {
namespace {

/// Several times what it costs to wake a thread, so that a program's serial steps between kernels need no waking.
constexpr microseconds patience{500};
/// For a thread that only waits, and may be keeping a worker from its core.
constexpr microseconds bystander_patience{50};
/// How often the deputy looks in, and how many times it finds nothing before it sleeps until the next command.
constexpr microseconds deputy_period{500};
constexpr microseconds deputy_period_with_guests{4000};
constexpr int deputy_idle_rounds = 8;
/// How many commands of one channel a worker runs before it turns to the others.
constexpr std::uint64_t turn_length = 256;
/// Up to this many channels stay listed while they are idle.
constexpr std::size_t few_channels = 8;

bool has_work(const channel& candidate) { return candidate.has_work(); }
bool is_unfinished(const channel& candidate) { return !candidate.is_drained(); }

} // namespace

pool::pool(core_set cores, bool takes_guests)
    : cores_(std::move(cores)), takes_guests_(takes_guests), bell_(cores_.units) {}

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
  // A failure stays with its channel, which therefore is not used again.
  const auto reusable = std::ranges::find_if(closed_ | std::views::reverse, [](const channel_node* old) {
    return old->is_drained() && old->failure_before(UINT64_MAX) == nullptr;
  });
  if (reusable != closed_.rend()) {
    channel& found = **reusable;
    closed_.erase(std::next(reusable).base());
    return found;
  }
  // So that closing a channel cannot fail.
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
  // The push rang before any thread could find its command.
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
  const std::vector<cpu_list> homes = seat_homes(cores_, has_several_numa_nodes() ? locate(cores_.cpus) : topology{});
  const std::lock_guard lock(slow_path_mutex());
  for (; thread_count_ < cores_.units; ++thread_count_) {
    start_thread(homes[thread_count_], [this, seat = thread_count_] {
      exchange_float_mode(float_mode_);
      if (seat == 0 && takes_guests_) run_deputy();
      run_worker(seat);
    });
  }
  started_.store(true, std::memory_order_release);
}

void pool::run_worker(unsigned seat) {
  guarded_pages scratch;
  channel_node* served = nullptr;
  for (;;) {
    bell_.set_searching(seat);
    channel_node* found = nullptr;
    while (!spin_until(patience, [&] { return (found = find_channel(has_work, served)) != nullptr; })) {
      shorten_list();
      bell_.sleep_unless(seat, [&] { return find_channel(has_work) != nullptr; });
    }

    bell_.set_busy(seat);
    // Whoever gave another channel a command may have counted on this thread.
    const auto is_left_waiting = [&](const channel& other) { return &other != found && other.can_start(); };
    if (bell_.anyone_asleep() && find_channel(is_left_waiting) != nullptr) bell_.ring_for_one();
    found->serve({seat, scratch, found->completed() + turn_length});
    served = found;
  }
}

void pool::run_deputy() {
  guarded_pages scratch;
  const auto is_needed = [this] { return find_channel(is_unfinished) != nullptr; };
  for (int idle_rounds = 0;;) {
    shorten_list();
    const bool guests = visited_.exchange(false) || has_guest();
    idle_rounds = guests || is_needed() ? 0 : idle_rounds + 1;
    if (idle_rounds == deputy_idle_rounds) {
      bell_.park_deputy_unless(is_needed);
      idle_rounds = 0;
    }
    std::this_thread::sleep_for(guests ? deputy_period_with_guests : deputy_period);
    if (visited_.load() || has_guest())
      serve_neglected(scratch);
    else
      stand_in(scratch);
  }
}

void pool::stand_in(guarded_pages& scratch) {
  channel_node* served = nullptr;
  std::uint64_t rounds = 0;
  const auto is_dismissed = [this] { return has_guest() || find_channel(is_unfinished) == nullptr; };
  const auto has_news = [&] { return is_dismissed() || find_channel(has_work) != nullptr; };
  while (spin_until(bystander_patience, has_news) && !is_dismissed()) {
    if ((served = find_channel(has_work, served)) != nullptr) served->serve({0, scratch, served->completed() + 1});
    if (++rounds % turn_length == 0) shorten_list();
  }
}

/// Guests serve only their own streams, so another stream may have nobody while every worker is busy.
void pool::serve_neglected(guarded_pages& scratch) {
  for (channel_node* node = first_listed_; node != nullptr; node = node->next) {
    const std::uint64_t ready = node->can_start() ? node->completed() : UINT64_MAX;
    if (std::exchange(node->unstarted, ready) == ready && ready != UINT64_MAX)
      node->serve({0, scratch, ready + turn_length});
  }
}

pool::guest_desk* pool::take_desk() {
  if (!takes_guests_) return nullptr;
  for (guest_desk& desk : desks_) {
    if (desk.taken.load(std::memory_order_relaxed) || desk.taken.exchange(true, std::memory_order_acquire)) continue;
    if (desk.stack.reserve(kernel_stack_bytes)) return &desk;
    desk.taken.store(false, std::memory_order_release);
    break;
  }
  return nullptr;
}

bool pool::has_guest() const {
  return std::ranges::any_of(desks_, [](const guest_desk& desk) { return desk.taken.load(std::memory_order_relaxed); });
}

/// A kernel finds the same stack size and floating-point mode on a guest as on a worker.
void pool::help(position target, guest_desk& desk) {
  if (!visited_.load(std::memory_order_relaxed)) visited_.store(true, std::memory_order_relaxed);
  auto serve = [&] {
    const auto is_over = [&] { return is_reached(target) || target.in->is_held(); };
    while (spin_until(patience, [&] { return is_over() || target.in->has_work(); }) && !is_over())
      target.in->serve({0, desk.scratch, target.count});
  };
  const float_mode own_mode = exchange_float_mode(float_mode_);
  call_on_stack(&serve, [](void* function) { (*static_cast<decltype(serve)*>(function))(); }, desk.stack.end());
  exchange_float_mode(own_mode);
}

void pool::wait(position target) {
  for (bool slept = false; !is_reached(target);) {
    if (guest_desk* desk = take_desk()) {
      help(target, *desk);
      desk->taken.store(false, std::memory_order_release);
    } else if (!slept) {
      spin_until(bystander_patience, [&] { return is_reached(target); });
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
  for (guest_desk& desk : desks_) desk.taken = false;
  bell_.reset();
  thread_count_ = 0;
  started_ = false;
}

} // namespace falx::backends::host
