#pragma once

#include "backends/host/pool.hpp"

namespace falx::backends::host {

/// The process's one pool for these cores. It goes on working in the child of a fork.
pool& pool_for(const core_set& cores, bool takes_external_threads);

} // namespace falx::backends::host
