#include "lowering/host/vector/in_step.hpp"

#include "lowering/builtins.hpp"
#include "lowering/host/body.hpp"
#include "lowering/host/vector/shapes.hpp"

namespace falx::lowering::host {

barrier_plan lower_gang_barriers(Function& body, pass_runner& passes) {
  const auto is_barrier = [](const llvm::CallInst* call) { return builtin_called(*call) == builtin::barrier; };
  if (llvm::none_of(instructions_of<llvm::CallInst>(body), is_barrier)) return {};
  passes.run(body, "unreachableblockelim,instsimplify,early-cse,adce,loop-simplify,lcssa");

  // The same analysis that compares a gang's lanes now compares a group's gangs.
  shape_sources sources;
  sources.take_turns = true;
  for (unsigned axis = 0; axis < 3; ++axis)
    for (const unsigned id : {parameter::global_id, parameter::local_id})
      sources.seeds[body.getArg(id + axis)] = shape::varying();
  for (const unsigned index : {parameter::frame, parameter::sub_group_id, parameter::sub_group_size})
    sources.seeds[body.getArg(index)] = shape::varying();
  for (const llvm::AllocaInst* memory : instructions_of<llvm::AllocaInst>(body))
    sources.seeds[memory] = shape::varying();
  const shapes known(body, std::move(sources));

  llvm::DenseSet<const Value*> same;
  for (const Instruction* instruction : instructions_of<Instruction>(body)) {
    const bool all_gangs_come = known.order().node_of(instruction->getParent()).waiting.none();
    if (!all_gangs_come && builtin_called(*instruction) == builtin::barrier) return make_resumable(body);
    if (all_gangs_come && known.of(instruction).uniform()) same.insert(instruction);
  }
  return make_resumable(body, [&](const Value& value) { return same.contains(&value); });
}

} // namespace falx::lowering::host
