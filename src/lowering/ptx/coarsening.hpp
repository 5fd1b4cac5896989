#pragma once

#include "lowering/target.hpp"

namespace falx::lowering::ptx {

/// How many work-items each thread of a kernel should run: 1, 2 or 4. Several keep more loads in flight.
///
/// `make_entry` runs them in step, one instruction at a time, so their accesses interleave. The answer is therefore 1
/// unless this is a short range kernel whose body is one block. It must have no atomic or volatile access, no call that
/// touches memory, no private variable (the copies would share it), and none of the user's PTX, which may assume one
/// work-item a thread.
unsigned items_per_thread(const kernel& source);

} // namespace falx::lowering::ptx
