#pragma once

#include "runtime/common/checker.hpp"

#include <memory>

namespace falx::checking {

/// Copies what the launch needs, so that it can run later. It runs once its task has begun.
std::unique_ptr<detail::checker::launch> make_launch(detail::checker::id task, const image::kernel& description,
                                                     const image::checked_kernel& code, const backends::launch& shape);

} // namespace falx::checking
