#include "runtime/devices/device_impl.hpp"

#include <sycl/ext/oneapi/experimental/forward_progress.hpp>

namespace falx::detail {

std::vector<forward_progress_guarantee> progress_guarantees(const sycl::device& device, execution_scope scope,
                                                            execution_scope among) {
  using enum forward_progress_guarantee;
  const backends::device_capabilities offered = impl_of(device).backend.capabilities();
  // Threads make independent progress only if those of every scope up to the coordination scope do. The work-items of
  // a sub-group never promise it, because they may run in step.
  const bool independent = scope != execution_scope::work_item &&
                           (scope != execution_scope::sub_group || offered.sub_group_independent_forward_progress) &&
                           (among != execution_scope::root_group || offered.work_group_independent_forward_progress);
  // `concurrent` costs nothing within a work-group. Across work-groups it limits the launch, as `use_root_sync` does.
  if (independent) return {concurrent, parallel, weakly_parallel};
  return {weakly_parallel};
}

} // namespace falx::detail
