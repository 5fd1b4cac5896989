#pragma once

#include "backends/backend.hpp"
#include "backends/host/resources.hpp"

namespace falx::backends::host {

/// The device of all the cores that the process may use. It starts no thread until it is given a command.
std::unique_ptr<device> make_device(selection::device_description description, core_set cores);

} // namespace falx::backends::host
