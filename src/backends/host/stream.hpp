#pragma once

#include "backends/backend.hpp"

namespace falx::backends::host {

class pool;

/// Commands never run on the thread that gives them, unless that thread waits.
std::unique_ptr<stream> make_stream(pool& threads);

} // namespace falx::backends::host
