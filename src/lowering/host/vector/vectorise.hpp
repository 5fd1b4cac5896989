#pragma once

#include "lowering/host/common/body.hpp"
#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

/// How a work-group is divided into gangs.
struct gang_layout {
  unsigned width = 8;
  bool whole = false;         ///< Each row is a multiple of the width, so every lane holds a work-item.
  bool linear = false;        ///< Gangs span rows: see `gang_code::linear`.
  bool columns = false;       ///< Whole gangs run down groups whose rows have one work-item: see passes/columns.hpp.
  bool merges_groups = false; ///< Gangs span groups: see `gang_code::merges_groups`.

  /// The parameter that holds the group's size in the direction in which gangs lie.
  unsigned gang_extent() const { return parameter::local_size + (columns ? 1 : 0); }
};

/// The shapes of the ids and of private arrays, in gangs of this layout.
shape_sources sources_of(Function& body, const gang_layout& layout, const options& settings);

/// Whole-function vectorisation: rewrites a body so that one call runs a gang, with a work-item in each lane. Each
/// sub-group is one gang, so only work-group barriers remain. A gang reaches a barrier if any of its lanes does.
///
/// It assumes the following:
/// - `normalise_control_flow` has run, which `linearisation` checks.
/// - Lanes may run in lockstep, as `why_not_lockstep` has checked. Each lane's own accesses keep their order, and all
///   lanes finish those before a barrier, a shuffle or an atomic before any lane starts on those after it.
/// - As SYCL requires, work-items reach a barrier, a shuffle or a ballot in the same iteration of each loop around it.
/// - A load or a store whose operands are uniform may run once for all lanes.
gang_costs vectorise(Function& body, const gang_layout& layout, const processor& target, const options& settings);

} // namespace falx::lowering::host
