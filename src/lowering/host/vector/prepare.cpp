#include "lowering/host/vector/prepare.hpp"

#include "lowering/analysis/arguments.hpp"
#include "lowering/host/aliasing.hpp"
#include "lowering/host/vector/ids.hpp"
#include "lowering/host/vector/memory.hpp"
#include "lowering/host/vector/private_arrays.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/extensions.hpp"
#include "lowering/transforms/hoisting.hpp"
#include "lowering/transforms/reducible.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::lowering::host {
namespace {

constexpr std::string_view scalar_pipeline =
    "sroa,early-cse,instcombine<no-verify-fixpoint>,reassociate,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg<hoist-common-insts>,adce";

void inline_calls(Function& body) {
  llvm::SmallVector<llvm::CallBase*> pending = instructions_of<llvm::CallBase>(body);
  while (!pending.empty()) {
    llvm::CallBase* call = pending.pop_back_val();
    if (call->getCalledFunction()->isDeclaration()) continue;
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
    pending.append(inlined.InlinedCallSites);
  }
}

/// Loads of neighbouring fields become plain vector loads and shuffles, but only within one block.
void bring_fields_together(Function& body) {
  const auto base_of = [&](const llvm::LoadInst& load) {
    std::int64_t offset = 0;
    return llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, body.getDataLayout());
  };
  const auto has_neighbour = [&](const llvm::LoadInst& load, const BasicBlock& destination) {
    return !argument_offset(load) && llvm::any_of(destination, [&](const Instruction& each) {
      const auto* other = llvm::dyn_cast<llvm::LoadInst>(&each);
      return other != nullptr && base_of(*other) == base_of(load);
    });
  };
  hoist_loads(body, {has_neighbour, [](auto&, auto&) { return false; }, longest_record - 1});
}

void fix_sub_group_size(Function& body, unsigned width, pass_runner& passes) {
  llvm::Argument* size = body.getArg(parameter::sub_group_size);
  if (size->use_empty()) return;
  size->replaceAllUsesWith(llvm::ConstantInt::get(size->getType(), width));
  passes.run(body, "instsimplify,simplifycfg");
}

void interleave_and_tidy(Function& body, unsigned width, pass_runner& passes) {
  if (instructions_of<llvm::AllocaInst>(body).empty()) return;
  interleave_private_arrays(body, width);
  passes.run(body, "instsimplify,early-cse");
}

void normalise_control_flow(Function& body, pass_runner& passes) {
  passes.run(body, "dce,lower-switch,unreachableblockelim");
  make_reducible(body);
  passes.run(body, "loop-simplify,lcssa");
}

} // namespace

launch_assumptions prepare_for_gangs(Function& body, const image::kernel& description, const options& settings,
                                     pass_runner& passes) {
  launch_assumptions assumed;
  run_step(body, settings, "inline", inline_calls);
  run_optimisation(body, settings, "zero-offset", assume_no_offset, description, assumed);
  run_optimisation(body, settings, "global-ids", recover_global_ids);
  run_optimisation(body, settings, "narrow-ids", assume_narrow_ids, assumed);
  run_optimisation(body, settings, "simplify-cpu", [&](Function& unit) { passes.run(unit, scalar_pipeline); });
  run_optimisation(body, settings, "expand-copies", expand_short_transfers);
  run_step(body, settings, "gang-aliasing", drop_work_item_aliasing);
  run_optimisation(body, settings, "hoist-loads", bring_fields_together);
  return assumed;
}

void prepare_for_form(Function& body, const gang_form& form, unsigned dimensions, const options& settings,
                      pass_runner& passes) {
  bound(body, parameter::sub_group_lane, 0, form.width - 1);
  bound(body, parameter::sub_group_size, 1, form.width);
  if (form.linear) run_step(body, settings, "linear-ids", unfold_linear_id, dimensions);
  if (form.whole) run_step(body, settings, "whole-gangs", fix_sub_group_size, form.width, passes);
  run_optimisation(body, settings, "interleave-arrays", interleave_and_tidy, form.width, passes);
  run_optimisation(body, settings, "restore-extensions", restore_extensions);
  run_step(body, settings, "normalize-flow", normalise_control_flow, passes);
}

} // namespace falx::lowering::host
