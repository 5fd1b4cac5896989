#pragma once

#include "backends/host/architecture.hpp"

namespace falx::backends::host {

/// Names an AArch64 core from its register MIDR_EL1, since such a processor holds no name as text. An unknown core of
/// a known maker is named by its number. Pass 0 if the register could not be read.
processor_model arm_model(std::uint64_t midr);

} // namespace falx::backends::host
