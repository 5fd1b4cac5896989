#include "lowering/host/common/normalise_flow.hpp"

#include "lowering/transforms/reducible.hpp"

namespace falx::lowering::host {

void normalise_control_flow(Function& body, pass_runner& passes) {
  passes.run(body, "dce,lower-switch,unreachableblockelim");
  make_reducible(body);
  passes.run(body, "loop-simplify,lcssa");
}

} // namespace falx::lowering::host
