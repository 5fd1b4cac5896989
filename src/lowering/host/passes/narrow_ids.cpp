#include "lowering/host/passes/narrow_ids.hpp"

#include "lowering/analysis/narrow_ids.hpp"
#include "lowering/host/common/body.hpp"

namespace falx::lowering::host {

void assume_narrow_ids(Function& body, launch_assumptions& assumed) {
  const auto id = [&](unsigned axis) { return body.getArg(parameter::global_id + axis); };
  assumed.narrow_ids = any_is_narrowed_into_address({id(0), id(1), id(2)});
  if (!assumed.narrow_ids) return;
  for (const unsigned first :
       {parameter::global_id, parameter::global_size, parameter::group_id, parameter::group_count})
    for (unsigned axis = 0; axis < 3; ++axis)
      set_parameter_range(body, first + axis, 0, std::numeric_limits<std::int32_t>::max());
}

} // namespace falx::lowering::host
