#pragma once

#include "lowering/host/builder.hpp"

namespace falx::lowering::host {

/// Whether this pointer is known to lead into local memory.
bool is_local(const Value* address);

/// Whether only the work-group's own thread can touch what this atomic instruction does.
bool is_within_thread(const Instruction& atomic);

/// Makes those atomics plain, and gives the rest the system's scope.
void lower_scopes(Function& function);

} // namespace falx::lowering::host
