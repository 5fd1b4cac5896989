#pragma once

#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {

struct gang_form {
  unsigned width = 8;
  bool whole = false;  ///< The group's rows divide into gangs.
  bool linear = false; ///< As in `gang_code`.
  bool merges_groups = false;
};

/// Rewrites a body, which is as `linearisation` needs it and has no switches, to serve a gang. Each sub-group is one
/// gang, so only the barriers of the work-group remain. A gang reaches one if any of its lanes does.
gang_costs vectorise(Function& body, const gang_form& form, const processor& target);

} // namespace falx::lowering::host
