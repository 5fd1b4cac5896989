// The CPU's whole pipeline, in order. Each pass has a header in passes/, and the vectoriser is in vector/.
//
// A kernel becomes a body (common/body.hpp), which is copied for each version that versions.hpp plans. A copy is
// vectorised or left scalar, split at its barriers, and inlined into an entry that loops over work-groups.

#include "lowering/analysis/polling.hpp"
#include "lowering/host/common/long_code.hpp"
#include "lowering/host/common/normalise_flow.hpp"
#include "lowering/host/passes/aliasing.hpp"
#include "lowering/host/passes/columns.hpp"
#include "lowering/host/passes/confine_local_memory.hpp"
#include "lowering/host/passes/constant_powers.hpp"
#include "lowering/host/passes/exchanges.hpp"
#include "lowering/host/passes/expand_copies.hpp"
#include "lowering/host/passes/gang_barriers.hpp"
#include "lowering/host/passes/gang_subsets.hpp"
#include "lowering/host/passes/global_ids.hpp"
#include "lowering/host/passes/hoist_loads.hpp"
#include "lowering/host/passes/host_features.hpp"
#include "lowering/host/passes/idle_gangs.hpp"
#include "lowering/host/passes/inline_body.hpp"
#include "lowering/host/passes/inline_calls.hpp"
#include "lowering/host/passes/interchange_loops.hpp"
#include "lowering/host/passes/interleave_arrays.hpp"
#include "lowering/host/passes/invariant_divisions.hpp"
#include "lowering/host/passes/keep_blends.hpp"
#include "lowering/host/passes/keep_in_step.hpp"
#include "lowering/host/passes/linear_ids.hpp"
#include "lowering/host/passes/make_body.hpp"
#include "lowering/host/passes/make_entry.hpp"
#include "lowering/host/passes/narrow_ids.hpp"
#include "lowering/host/passes/outline_pieces.hpp"
#include "lowering/host/passes/pure_builtins.hpp"
#include "lowering/host/passes/retarget_calls.hpp"
#include "lowering/host/passes/scalar_maths.hpp"
#include "lowering/host/passes/scopes.hpp"
#include "lowering/host/passes/single_lane_stores.hpp"
#include "lowering/host/passes/split_barriers.hpp"
#include "lowering/host/passes/whole_gangs.hpp"
#include "lowering/host/passes/wide_masks.hpp"
#include "lowering/host/passes/zero_offset.hpp"
#include "lowering/host/vector/constant_offsets.hpp"
#include "lowering/host/vector/legality.hpp"
#include "lowering/host/vector/vectorise.hpp"
#include "lowering/host/versions.hpp"
#include "lowering/steps.hpp"
#include "lowering/target.hpp"
#include "lowering/transforms/extensions.hpp"
#include "lowering/transforms/portable_forms.hpp"
#include "lowering/transforms/texture_branches.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::lowering {
namespace host {
namespace {

// LLVM's passes. These lists are shorter than -O2, because a file may hold hundreds of versions.
constexpr std::string_view before_vectorising =
    "sroa,early-cse,instcombine<no-verify-fixpoint>,reassociate,simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg<hoist-common-insts>,adce";
constexpr std::string_view before_outlining = "sroa,early-cse";
constexpr std::string_view after_vectorising =
    "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg";
constexpr std::string_view for_baseline_code = "sroa,early-cse,simplifycfg,loop-mssa(licm)";
constexpr std::string_view for_scalar_code =
    "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm,simple-loop-unswitch),"
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,gvn,instcombine<no-verify-fixpoint>,simplifycfg,"
    "falx-wrapping-indices,loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,loop-unroll<O2>,"
    "instcombine<no-verify-fixpoint>,loop-mssa(licm),adce,simplifycfg";

struct kernel_state {
  const image::kernel& description;
  kernel_body scalar;
  kernel_body prepared; ///< The copy that vector versions start from. Its function may be null.
  launch_assumptions assumed;
  std::string remark; ///< Describes the best vector version, or says why there is none.
};

struct version {
  Function* entry = nullptr;
  std::uint64_t item_bytes = 0;
};

/// A kernel that cannot see its sub-groups may have narrower gangs, and then only a gang runs in step. Programs ask for
/// this size to learn how many work-items do, so it is the lanes of a usual gang.
unsigned reported_sub_group_size(const kernel_state& state, const version_plan& plan) {
  const image::kernel& described = state.description;
  const bool is_free = described.kind == image::kernel_kind::nd_range && described.required_sub_group_size == 0;
  const bool is_narrowed = is_free && plan.layout && !state.scalar.sees_sub_groups;
  return is_narrowed ? plan.target->lanes : state.scalar.sub_group_size;
}

class pipeline {
public:
  pipeline(const options& settings, llvm::TargetMachine& machine)
      : m_settings(settings), m_passes(&machine, {.vectorise_loops = true}) {}

  result lower_module(llvm::Module& module) && {
    if (!m_settings.debug_info) llvm::StripDebugInfo(module);
    run_step(module, m_settings, "textures", use_software_textures);
    run_step(module, m_settings, "portable-matrices", drop_tensor_cores);
    run_step(module, m_settings, "portable-bfloat16", keep_portable_bfloat16);
    run_step(module, m_settings, "pure-builtins", lower_pure_builtins);
    run_step(module, m_settings, "confine-local-memory", confine_local_memory);
    for (const kernel& source : kernels_of(module)) m_result.kernels.push_back(lower_kernel(source));
    pass_runner(nullptr).run(module, "globaldce");
    run_step(module, m_settings, "scalar-maths", lower_scalar_maths, m_settings);
    run_step(module, m_settings, "restore-host-features", restore_host_features);
    dump(module, m_settings, "host");
    verify(module, "host");
    return std::move(m_result);
  }

private:
  /// Replaces the kernel's function by the entries of its versions.
  lowered_kernel lower_kernel(const kernel& source) {
    const image::kernel& description = source.description;
    lowered_kernel lowered{.slot = description.slot};
    if (const std::uint32_t size = description.required_sub_group_size;
        size != 0 && !llvm::is_contained(image::host_sub_group_sizes, size)) {
      source.function->eraseFromParent();
      lowered.omission = "it requires sub-groups of " + std::to_string(size) + ", and the CPU has 8, 16 and 32";
      lowered.expected = true;
      return lowered;
    }
    diagnostic remark = diagnose(diagnostic::severity::passed_remark, source, "kernel '" + description.name + "' ");

    kernel_state state{.description = description, .scalar = make_body(source)};
    after_step(*state.scalar.function, m_settings, "body");
    run_optimisation(*state.scalar.function, m_settings, "constant-powers", expand_constant_powers);
    state.remark = prepare_for_vectorising(state);
    std::vector<version> built;
    const auto plans =
        plan_versions(*state.scalar.function->getParent(), state.remark.empty() ? &state.prepared : nullptr,
                      description, m_settings, m_passes);
    const bool vectorised = llvm::any_of(plans, [](const version_plan& each) { return each.layout.has_value(); });
    for (const version_plan& plan : plans) {
      built.push_back(plan.layout ? vector_version(state, plan, built[plan.fallback]) : scalar_version(state, plan));
      if (plan.is_listed)
        lowered.codes.push_back({.level = static_cast<std::uint32_t>(plan.target->level),
                                 .symbol = built.back().entry->getName().str(),
                                 .sub_group_size = reported_sub_group_size(state, plan),
                                 .static_local_bytes = state.scalar.static_local_bytes,
                                 .item_bytes = built.back().item_bytes});
      else // Kernels of other files may have the same name, and the caller hides only the listed versions.
        built.back().entry->setLinkage(Function::InternalLinkage);
    }
    if (state.prepared.function != nullptr) state.prepared.function->eraseFromParent();
    state.scalar.function->eraseFromParent();

    if (state.remark.empty()) state.remark = "scalar code should be faster for its loops";
    if (!vectorised) remark.level = diagnostic::severity::missed_remark;
    remark.text += (vectorised ? "is vectorised for the CPU: " : "is not vectorised for the CPU: ") + state.remark;
    if (description.kind != image::kernel_kind::single_task) m_result.diagnostics.push_back(std::move(remark));
    return lowered;
  }

  /// Runs the passes that all vector versions share. Returns why there can be no such version, or an empty string.
  /// Barriers and shuffles are still convergent calls, so LLVM neither copies them nor moves accesses across them.
  std::string prepare_for_vectorising(kernel_state& state) {
    if (m_settings.optimisation == 0) return "optimisation is off";
    const auto targets = vector_processors(*state.scalar.function->getParent(), m_settings);
    if (!m_settings.vectorise || !is_enabled(m_settings, "vectorize") || targets.empty())
      return "the build's flags rule it out";
    if (std::string reason = why_not_vectorisable(state.scalar, state.description); !reason.empty()) return reason;

    Function& body = copy_of(*state.scalar.function);
    state.prepared = state.scalar;
    state.prepared.function = &body;
    compile_for(body, *targets.back());
    run_step(body, m_settings, "inline", inline_calls);
    run_optimisation(body, m_settings, "zero-offset", assume_no_offset, state.description, state.assumed);
    run_optimisation(body, m_settings, "global-ids", recover_global_ids);
    run_optimisation(body, m_settings, "narrow-ids", assume_narrow_ids, state.assumed);
    simplify(body, before_vectorising);
    run_optimisation(body, m_settings, "expand-copies", expand_short_copies);
    run_step(body, m_settings, "gang-aliasing", drop_work_item_aliasing);
    run_optimisation(body, m_settings, "hoist-loads", hoist_neighbouring_loads);
    return why_not_lockstep(body);
  }

  version vector_version(kernel_state& state, const version_plan& plan, version fallback) {
    const gang_layout& layout = *plan.layout;
    const unsigned dimensions = state.description.dimensions;
    Function& body = copy_of(*state.prepared.function);
    compile_for(body, *plan.target);
    set_parameter_range(body, parameter::sub_group_lane, 0, layout.width - 1);
    set_parameter_range(body, parameter::sub_group_size, 1, layout.width);
    run_step(body, m_settings, "gang-subsets", lower_gang_subsets);
    if (layout.linear) run_step(body, m_settings, "linear-ids", unfold_linear_id, dimensions);
    if (layout.columns) run_step(body, m_settings, "column-gangs", run_down_columns);
    if (layout.whole) set_parameter_range(body, layout.gang_extent(), layout.width, image::host_max_group_size);
    if (layout.whole) run_step(body, m_settings, "whole-gangs", fix_sub_group_size, layout.width, m_passes);
    run_optimisation(body, m_settings, "interleave-arrays", interleave_private_arrays, layout.width, m_passes);
    run_optimisation(body, m_settings, "restore-extensions", restore_extensions);
    run_optimisation(body, m_settings, "constant-offsets", separate_constant_offsets, m_passes);
    run_step(body, m_settings, "normalize-flow", normalise_control_flow, m_passes);
    dump(*body.getParent(), m_settings, "host-prepared");

    const bool free_of_races = !may_poll(body);
    const bool may_yield = (!layout.merges_groups || dimensions == 1) && (free_of_races || !polls_in_loop(body));
    state.remark = describe(plan, vectorise(body, layout, *plan.target, m_settings));
    after_step(body, m_settings, "vectorize");
    if (may_yield) run_optimisation(body, m_settings, "interchange-loops", interchange_stride_loops);
    gang_code code{.body = &body,
                   .width = layout.width,
                   .sub_group_size = layout.width,
                   .linear = layout.linear || layout.columns,
                   .merges_groups = layout.merges_groups,
                   .barriers = lower_gang_barriers(body, free_of_races, m_settings, m_passes)};
    after_step(body, m_settings, "gang-barriers");
    run_optimisation(body, m_settings, "skip-idle-gangs", note_busy_gangs, code.barriers);

    launch_assumptions assumed = assume_layout(state.assumed, layout);
    assumed.fallback = fallback.entry;
    Function& entry = finish_version(state, plan, code, assumed, after_vectorising);
    return {&entry, std::max(fallback.item_bytes, frame_bytes_per_item(code.barriers.frame_bytes, layout, dimensions))};
  }

  version scalar_version(const kernel_state& state, const version_plan& plan) {
    Function& body = copy_of(*state.scalar.function);
    if (m_settings.optimisation == 0) {
      body.addFnAttr(llvm::Attribute::NoInline);
      body.addFnAttr(llvm::Attribute::OptimizeNone);
    }
    const bool takes_turns = keep_in_step(body, state.scalar);
    after_step(body, m_settings, "keep-in-step");
    run_step(body, m_settings, "scalar-aliasing", drop_work_item_aliasing);
    run_step(body, m_settings, "exchanges", lower_exchanges);
    const gang_code code{.body = &body,
                         .sub_group_size = state.scalar.sub_group_size,
                         .merges_groups = can_merge_groups(state.scalar, m_settings),
                         .takes_turns = takes_turns,
                         .barriers = split_at_barriers(body, m_settings)};
    after_step(body, m_settings, "scalar-barriers");
    const bool is_baseline = plan.target->level == image::host_level::baseline;
    Function& entry = finish_version(state, plan, code, {}, is_baseline ? for_baseline_code : for_scalar_code);
    return {&entry, code.barriers.frame_bytes};
  }

  /// Runs the passes that scalar and vector versions share, and returns the version's entry.
  Function& finish_version(const kernel_state& state, const version_plan& plan, const gang_code& code,
                           const launch_assumptions& assumed, std::string_view llvm_passes) {
    Function& body = *code.body;
    run_step(body, m_settings, "scopes", lower_scopes, m_settings);
    Function& entry = *make_entry(state.description, code, assumed);
    entry.setName(symbol_of(plan, state.description));
    compile_for(entry, *plan.target);
    compile_for(body, *plan.target);
    after_step(entry, m_settings, "entry");
    run_step(body, m_settings, "retarget-calls", retarget_calls, *plan.target, m_callees,
             [&](Function& callee) { finish_callee(callee); });
    if (m_settings.optimisation == 0) return entry;
    run_step(entry, m_settings, "inline-body", inline_body, body);
    llvm::SmallVector<Function*> pieces;
    if (is_very_long(entry)) simplify(entry, before_outlining);
    run_optimisation(entry, m_settings, "outline-pieces", [&](Function& unit) { pieces = outline_pieces(unit); });
    pieces.push_back(&entry);
    for (Function* piece : pieces) finish_piece(*piece, plan, llvm_passes);
    return entry;
  }

  /// Runs the last passes on an entry, or on a piece of one.
  void finish_piece(Function& piece, const version_plan& plan, std::string_view llvm_passes) {
    simplify(piece, llvm_passes);
    run_optimisation(piece, m_settings, "invariant-divisions", multiply_by_reciprocals);
    if (!plan.layout) return;
    run_step(piece, m_settings, "single-lane-stores", scalarise_single_lane_stores);
    run_optimisation(piece, m_settings, "wide-masks", pass_masks_as_words, *plan.target);
    run_optimisation(piece, m_settings, "keep-blends", keep_blends, *plan.target);
  }

  /// Runs the passes for a function that is not inlined.
  void finish_callee(Function& callee) {
    run_step(callee, m_settings, "scopes", lower_scopes, m_settings);
    if (m_settings.optimisation != 0 && !callee.hasOptNone()) simplify(callee, for_scalar_code);
  }

  void simplify(Function& function, std::string_view llvm_passes) {
    run_optimisation(function, m_settings, "simplify-cpu", [&](Function& unit) { m_passes.run(unit, llvm_passes); });
  }

  const options& m_settings;
  pass_runner m_passes;
  function_copies m_callees;
  result m_result;
};

} // namespace
} // namespace host

result lower_host(llvm::Module& module, const options& settings) {
  const char* baseline = host::baseline_for(module).llvm_name;
  const auto machine = make_machine(module.getTargetTriple().str(), baseline, "", settings.optimisation);
  return host::pipeline(settings, *machine).lower_module(module);
}

} // namespace falx::lowering
