#include "checker/order/threads.hpp"

#include "checker/memory/allocations.hpp"
#include "checker/memory/atomics.hpp"
#include "support/thread_id.hpp"

#include <pthread.h>
#include <unistd.h>

namespace falx::checking {
namespace {

FALX_THREAD_VARIABLE actor* own_actor = nullptr;
FALX_THREAD_VARIABLE address_range own_stack;

/// The threads and the host tasks that are running. The main thread is first.
[[clang::no_destroy]] std::vector<actor*> live_actors;
[[clang::no_destroy]] actor main_actor;
[[clang::no_destroy]] actor foreign_actor;
/// The commands and the ended threads that the main thread may not know of, oldest first.
[[clang::no_destroy]] std::deque<std::uint32_t> outstanding_agents;
constinit std::size_t unfinished_count = 0;
constinit std::size_t unfinished_host_users = 0;
constinit unsigned thread_count = 0;

void start_main_actor() {
  if (main_actor.agent != 0) return;
  main_actor.agent = add_agent({agent::kind::thread});
  foreign_actor.agent = add_agent({.type = agent::kind::thread, .thread_number = unknown_item});
  live_actors.push_back(&main_actor);
}

void update_vigilance() {
  while (!outstanding_agents.empty() && main_actor.known.at(key_of(outstanding_agents.front())) == end_of_time)
    outstanding_agents.pop_front();
  host_vigilance = unfinished_host_users != 0                        ? vigilance::complete
                   : unfinished_count != 0 || live_actors.size() > 1 ? vigilance::record
                   : !outstanding_agents.empty()                     ? vigilance::compare
                                                                     : vigilance::none;
}

/// It includes the thread's own variables, which the C library puts in the same mapping.
address_range stack_of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* start = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(start), bytes};
}

bool may_use_any_memory(std::uint32_t number) { return agents[number].type != agent::kind::kernel; }

} // namespace

actor& this_actor() {
  if (own_actor == nullptr) {
    start_main_actor();
    own_actor = !sees_threads || support::is_main_thread() ? &main_actor : &foreign_actor;
  }
  if (own_actor != &foreign_actor) return *own_actor;
  for (const actor* each : live_actors) {
    foreign_actor.known.join(each->known);
    foreign_actor.known.raise(key_of(each->agent), each->epoch + 1);
  }
  return foreign_actor;
}

bool is_foreign(const actor& who) { return &who == &foreign_actor; }

synchronising::synchronising() : self(this_actor()) {
  if (is_foreign(self))
    for (actor* each : live_actors) self.known.join(release(*each));
}

synchronising::~synchronising() {
  if (is_foreign(self))
    for (actor* each : live_actors) each->known.join(self.known);
  update_vigilance();
}

vector_clock release_here() { return release(synchronising().self); }

void acquire_here(const vector_clock& known) { synchronising().self.known.join(known); }

actor& fork_thread() {
  auto* const child = new actor{.known = release_here()};
  child->agent = add_agent({.type = agent::kind::thread, .origin = current_place(), .thread_number = ++thread_count});
  live_actors.push_back(child);
  update_vigilance();
  return *child;
}

void begin_acting(actor& who) {
  start_main_actor();
  if (!sees_threads) return acquire_here(who.known);
  if (own_stack.bytes == 0) own_stack = stack_of_this_thread();
  own_actor = &who;
  if (agents[who.agent].type == agent::kind::host_task) live_actors.push_back(&who);
  update_vigilance();
}

vector_clock end_acting(actor& who) {
  if (!sees_threads) return release_here();
  own_actor = nullptr;
  // Without a thread to run it on, a host task runs on the one that submitted it.
  if (!support::is_main_thread()) forget(own_stack.start, own_stack.bytes);
  who.known.raise(key_of(who.agent), end_of_time);
  std::erase(live_actors, &who);
  if (agents[who.agent].type == agent::kind::thread) outstanding_agents.push_back(who.agent);
  update_vigilance();
  return who.known;
}

void discard_thread(actor& who) {
  std::erase(live_actors, &who);
  delete &who;
  update_vigilance();
}

bool is_on_task_stack(std::uintptr_t address) {
  return own_stack.contains(address) && agents[this_actor().agent].type == agent::kind::host_task;
}

void note_submitted(std::uint32_t agent) {
  outstanding_agents.push_back(agent);
  ++unfinished_count;
  unfinished_host_users += may_use_any_memory(agent) ? 1 : 0;
  update_vigilance();
}

void note_finished(std::uint32_t agent) {
  --unfinished_count;
  unfinished_host_users -= may_use_any_memory(agent) ? 1 : 0;
  update_vigilance();
}

std::size_t unfinished_commands() { return unfinished_count; }

} // namespace falx::checking
