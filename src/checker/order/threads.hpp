#pragma once

// The host's threads and host tasks, as actors.
//
// A thread that checked code starts is an actor, and is ordered with the others by the synchronisation that the checker
// sees. A thread that some library starts, such as OpenMP's, is foreign: it may synchronise unseen with any other. So a
// foreign thread is taken to know all that any thread knows, and they all learn what it does.

#include "checker/base/lock.hpp"
#include "checker/memory/history.hpp"

#include <atomic>

namespace falx::checking {

/// How much has to be done for the host's accesses.
enum class vigilance : std::uint8_t {
  none,     ///< There is one thread, and it has waited for everything.
  compare,  ///< There is one thread, so whatever starts later will follow its accesses.
  record,   ///< Ordinary memory is recorded only where a command has used it.
  complete, ///< A copy or a host task is yet to finish, and it may use any memory.
};

/// It may be read without the lock.
inline constinit std::atomic<vigilance> host_vigilance = vigilance::none;

/// False if the C library comes before the checker in the search for symbols, as when a checked library is loaded by an
/// unchecked program. Mutexes and threads are then invisible, so all threads and host tasks act as one.
inline constinit bool sees_threads = false;

/// Returns the calling thread's actor. For a foreign thread, it is a stand-in whose accesses must not be recorded.
actor& this_actor();
bool is_foreign(const actor& who);

/// The calling thread, for one act of synchronisation.
class synchronising {
public:
  synchronising();
  synchronising(const synchronising&) = delete;
  ~synchronising();

  actor& self;
};

/// Returns all that happens before this point of the calling thread.
vector_clock release_here();
void acquire_here(const vector_clock& known);

/// Makes the actor of a thread that the calling one is about to start.
actor& fork_thread();
/// Makes the calling thread act as this actor, which `fork_thread` made or which is a host task's.
void begin_acting(actor& who);
/// Ends that, and returns all that the actor knew.
vector_clock end_acting(actor& who);
/// Destroys an actor that `fork_thread` made.
void discard_thread(actor& who);
/// Whether the calling thread is a host task, and the address is on its stack. That memory serves one task after
/// another.
bool is_on_task_stack(std::uintptr_t address);

/// Counts a command from its submission until the one remaining thread has waited for it.
void note_submitted(std::uint32_t agent);
void note_finished(std::uint32_t agent);
std::size_t unfinished_commands();

} // namespace falx::checking
