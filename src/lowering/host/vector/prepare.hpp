#pragma once

// Changes to a body's scalar code that make its vector code better.

#include "lowering/host/entry.hpp"
#include "lowering/host/vector/vectorise.hpp"
#include "lowering/pipeline.hpp"

namespace falx::lowering::host {

/// What all forms of gang share: inlines its calls, simplifies its ids and unrolls short loops.
launch_assumptions prepare_for_gangs(Function& body, const image::kernel& description, pass_runner& passes);

/// Leaves a prepared body ready for `vectorise`.
void prepare_for_form(Function& body, const gang_form& form, unsigned dimensions, pass_runner& passes);

} // namespace falx::lowering::host
