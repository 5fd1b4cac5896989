#pragma once

// Decides which versions of a kernel are built. They form a chain: each takes the launches that it is specialised for,
// and passes the rest to a more general one. The last in the chain is scalar code for the baseline processor, which
// takes every launch.

#include "image/table.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/common/launch_assumptions.hpp"
#include "lowering/host/vector/costs.hpp"
#include "lowering/host/vector/vectorise.hpp"

#include <optional>
#include <vector>

namespace falx::lowering::host {

struct version_plan {
  const processor* target = nullptr;
  std::optional<gang_layout> layout; ///< Empty for scalar code.
  std::size_t fallback = 0; ///< For vector code, the earlier version that takes the launches which this cannot.
  bool is_listed = true;    ///< The image table lists it. Otherwise it is only another version's fallback.
};

/// The processors to build for besides the baseline, the least capable first.
llvm::SmallVector<const processor*, 2> vector_processors(const llvm::Module& module, const options& settings);

/// The versions to build, each after its fallback. `prepared` is the body that vector versions start from, or null if
/// the kernel stays scalar.
std::vector<version_plan> plan_versions(const llvm::Module& module, const kernel_body* prepared,
                                        const image::kernel& description, const options& settings, pass_runner& passes);

/// Whether neighbouring work-groups may run as one. The body must be unable to observe its group: it has no barriers,
/// sub-groups or local memory, and asks for neither its local id nor its group's id on axis 0.
bool can_merge_groups(const kernel_body& body, const options& settings);

/// Adds what the layout needs of a group's rows.
launch_assumptions assume_layout(launch_assumptions assumed, const gang_layout& layout);

/// The memory for frames that the runtime must provide for each work-item, if each gang needs `frame_bytes`.
std::uint64_t frame_bytes_per_item(std::uint64_t frame_bytes, const gang_layout& layout, unsigned dimensions);

/// The symbol of a version's entry, as a profiler shows it: "falx::blur [AVX2 x8]".
std::string symbol_of(const version_plan& version, const image::kernel& description);

/// Describes vector code for a remark.
std::string describe(const version_plan& version, const gang_costs& costs);

} // namespace falx::lowering::host
