#pragma once

#include "lowering/host/body.hpp"

namespace falx::lowering::host {

/// Why a kernel must run one work-item at a time, as the end of a sentence; empty if it need not.
std::string obstacle_to_vectorising(const kernel_body& body, const image::kernel& description);

} // namespace falx::lowering::host
