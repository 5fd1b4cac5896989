// The PTX target's list of passes. Each kernel gets a module of its own, so that the driver compiles only those that a
// run launches.
//
// Unless its header says otherwise, a pass holds for any control flow (irreducible cycles included), for integers of
// any width, whichever threads are active, and beside the user's own PTX. It changes neither which convergent
// operations a thread runs nor their order. All passes rely on two rules of SYCL: a kernel does not write to its
// captures, and it has no data race.

#include "image/ptx_abi.hpp"
#include "lowering/ptx/argument_comparisons.hpp"
#include "lowering/ptx/atomic_pointers.hpp"
#include "lowering/ptx/atomics.hpp"
#include "lowering/ptx/barrier_convergence.hpp"
#include "lowering/ptx/bfloat16.hpp"
#include "lowering/ptx/block_loop.hpp"
#include "lowering/ptx/circular_constants.hpp"
#include "lowering/ptx/code_generator.hpp"
#include "lowering/ptx/collectives.hpp"
#include "lowering/ptx/constant_subtractions.hpp"
#include "lowering/ptx/copies.hpp"
#include "lowering/ptx/dependent_launch.hpp"
#include "lowering/ptx/divisions.hpp"
#include "lowering/ptx/dot_products.hpp"
#include "lowering/ptx/early_loads.hpp"
#include "lowering/ptx/entry.hpp"
#include "lowering/ptx/global_pointers.hpp"
#include "lowering/ptx/input_record.hpp"
#include "lowering/ptx/launch_constants.hpp"
#include "lowering/ptx/levels.hpp"
#include "lowering/ptx/local_memory.hpp"
#include "lowering/ptx/loop_exits.hpp"
#include "lowering/ptx/machine_code.hpp"
#include "lowering/ptx/maths.hpp"
#include "lowering/ptx/matrices.hpp"
#include "lowering/ptx/mixed_extensions.hpp"
#include "lowering/ptx/narrow_stores.hpp"
#include "lowering/ptx/noalias_version.hpp"
#include "lowering/ptx/odd_variables.hpp"
#include "lowering/ptx/pinned_maths.hpp"
#include "lowering/ptx/pinned_results.hpp"
#include "lowering/ptx/printf.hpp"
#include "lowering/ptx/private_constants.hpp"
#include "lowering/ptx/read_only_loads.hpp"
#include "lowering/ptx/retarget.hpp"
#include "lowering/ptx/rolled_loops.hpp"
#include "lowering/ptx/select_to_branch.hpp"
#include "lowering/ptx/shuffles.hpp"
#include "lowering/ptx/sincos.hpp"
#include "lowering/ptx/stable_arguments.hpp"
#include "lowering/ptx/swap_scopes.hpp"
#include "lowering/ptx/tangles.hpp"
#include "lowering/ptx/textures.hpp"
#include "lowering/ptx/unrolling.hpp"
#include "lowering/ptx/unsupported.hpp"
#include "lowering/ptx/user_ptx.hpp"
#include "lowering/ptx/vector_canonicalize.hpp"
#include "lowering/ptx/warp_index.hpp"
#include "lowering/ptx/wide_shifts.hpp"
#include "lowering/step_runner.hpp"
#include "lowering/transforms/contraction.hpp"
#include "lowering/transforms/extensions.hpp"
#include "lowering/transforms/isolate.hpp"
#include "lowering/transforms/null_pointers.hpp"
#include "lowering/transforms/portable_forms.hpp"
#include "support/llvm_versions.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace falx::lowering {
namespace ptx {
namespace {

/// Builds one kernel for one level. The passes run in the order in which this class lists them.
class pipeline : step_runner {
public:
  pipeline(const kernel& source, code_generator& generator, const options& settings)
      : step_runner(settings, generator.passes()), m_source(source), m_generator(generator), m_settings(settings),
        m_thorough(settings.optimisation >= 2) {}

  /// Adds the kernel's PTX to `modules`, unless it fails.
  llvm::Expected<image::code> run(std::vector<std::string>& modules) && {
    const std::unique_ptr<llvm::Module> module = isolate(*m_source.function);
    const std::string obstacle =
        find_unsupported(*module, m_source.description, m_generator.machine().createDataLayout());
    if (!obstacle.empty()) return llvm::createStringError(obstacle);
    llvm::Function& entry = make_ptx_kernel(*module);
    improve(entry);
    const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(*module);

    llvm::Expected<ptx_module> plain = finish(entry, "ptx-");
    if (!plain) return plain.takeError();
    llvm::Function& second_entry = *copy->getFunction(m_code.symbol);
    std::vector<image::noalias_pointer> pointers = make_noalias_version(second_entry);
    llvm::Expected<ptx_module> second = pointers.empty() ? ptx_module() : finish(second_entry, "ptx-noalias-");
    if (!second) return second.takeError();

    const auto add = [&](std::string& text) {
      modules.push_back(std::move(text));
      return static_cast<std::uint32_t>(modules.size() - 1);
    };
    m_code.index = add(plain->text);
    m_code.patch_sites = std::move(plain->patch_sites);
    if (!pointers.empty())
      m_code.alternatives.push_back({add(second->text), std::move(second->patch_sites), std::move(pointers)});
    return std::move(m_code);
  }

private:
  /// Turns the neutral kernel into an entry point, and describes that in `m_code`.
  llvm::Function& make_ptx_kernel(llvm::Module& module) {
    local_memory_layout local;
    entry_point entry{};
    image::ptx_input_record record;
    image::ptx_atomic_pointers atomic_pointers;
    step(module, "retarget", retarget, m_generator.machine(), m_settings);
    if (m_settings.contract) optimise_each(module, "fp-contract", allow_contraction);
    step(module, "fold-constants", llvm_passes("function(instsimplify,simplifycfg),globaldce"));
    step(module, "user-ptx", mark_user_ptx);
    step(module, "matrices", lower_matrices, m_generator.level());
    optimise(module, "bfloat16-instructions",
             [&](llvm::Module& unit) { use_bfloat16_instructions(unit, m_generator.level()); });
    step(module, "portable-bfloat16", keep_portable_bfloat16);
    step(module, "textures", lower_textures);
    optimise(module, "input-record",
             [&](llvm::Module& unit) { record = find_input_record(*unit.getFunction(m_source.function->getName())); });
    step(module, "atomic-pointers", [&](llvm::Module& unit) {
      atomic_pointers = find_atomic_pointers(*unit.getFunction(m_source.function->getName()));
    });
    optimise_each(module, "dot-products", form_dot_products);
    step(*module.getFunction(m_source.function->getName()), "tangles", lower_tangles,
         sub_group_width(m_source.description));
    step(module, "local-memory", [&](llvm::Module& unit) { local = place_local_memory(unit); });
    step(module, "entry", [&](llvm::Module& unit) {
      entry = make_entry({unit.getFunction(m_source.function->getName()), m_source.description}, m_settings);
    });

    const image::ptx_flags flags{.items_per_thread = entry.items_per_thread,
                                 .launch_holds_static_memory = local.held_by_launch,
                                 .has_line_numbers = entry.function->getSubprogram() != nullptr,
                                 .has_inline_ptx = uses(module, user_ptx::assembly),
                                 .declares_group_size = entry.function->hasFnAttribute("nvvm.reqntid"),
                                 .input_record = record,
                                 .has_pinned_results = !uses(module, user_ptx::assembly)};
    m_code = {.target = image::target::ptx,
              .level = m_generator.level(),
              .symbol = entry.function->getName().str(),
              .sub_group_size = sub_group_width(m_source.description),
              .static_local_bytes = local.static_bytes,
              .flags = flags.encode() | atomic_pointers.encode()};
    return *entry.function;
  }

  /// The passes that both versions of a kernel share.
  void improve(llvm::Function& entry) {
    llvm::Module& module = *entry.getParent();
    m_may_unroll = m_thorough && !limits_unrolling(module);
    optimise(entry, "specialize-arguments", mark_constant_arguments);
    optimise(entry, "global-pointers", assume_global_arguments);
    step(module, "printf", lower_printf, m_settings);
    step(module, "null-pointers", hide_null_pointers);
    // This hoists and merges maths while each function is still one instruction. The threshold is raised because a few
    // more instructions cost less than a branch at which a warp may split.
    optimise(
        module, "simplify-ptx",
        llvm_passes("function(infer-address-spaces,early-cse,simplifycfg<bonus-inst-threshold=4>,loop-mssa(licm))"));
    if (m_thorough) optimise_each(module, "select-to-branch", restore_branches);
    if (m_thorough) optimise_each(module, "unroll-loops", request_unrolling);
    optimise_each(module, "pair-sincos", pair_sincos);
    optimise_each(module, "pin-trigonometry", pin_trigonometry);
    step(module, "maths", lower_maths, m_settings);
    optimise(module, "simplify-ptx", llvm_passes(m_thorough ? "default<O3>" : "default<O1>"));
    step(module, "null-pointers", hide_null_pointers);
    if (m_thorough) optimise(module, "simplify-ptx", llvm_passes("function(infer-address-spaces)"));
    optimise(entry, "relative-shuffles", simplify_shuffles);
    optimise_each(module, "widen-copies", widen_copies);
    step(module, "odd-variables", widen_odd_variables);
    step(entry, "circular-constants", write_circular_constants);
    optimise(entry, "read-only-loads", mark_read_only_loads);
  }

  /// The passes that only the copy gets. Returns no pointers if it is not worth finishing.
  std::vector<image::noalias_pointer> make_noalias_version(llvm::Function& entry) {
    std::vector<image::noalias_pointer> pointers;
    if (m_thorough) optimise(entry, "noalias-version", [&](llvm::Function& unit) { pointers = assume_noalias(unit); });
    if (pointers.empty()) return pointers;
    optimise(entry, "read-only-loads", mark_read_only_loads);
    optimise(entry, "simplify-ptx",
             llvm_passes("infer-alignment,early-cse<memssa>,loop-mssa(licm),gvn,dse,instcombine<no-verify-fixpoint>,"
                         "simplifycfg,adce"));
    return pointers;
  }

  /// The last passes of each version. LLVM's optimiser would undo them, so it does not run again.
  llvm::Expected<ptx_module> finish(llvm::Function& entry, std::string_view label) {
    llvm::Module& module = *entry.getParent();
    step(module, "private-constants", restore_private_constants);
    optimise_each(module, "restore-extensions", restore_extensions);
    optimise_each(module, "match-extensions", match_extensions);
    optimise_each(module, "narrow-divisions", keep_divisions_narrow);
    step(module, "null-pointers", hide_null_pointers);
    step(entry, "argument-comparisons", compare_argument_addresses_as_integers);
    step_each(module, "loop-exits", expose_loop_exits);
    if (m_thorough) optimise(entry, "hoist-loads", start_loads_early);
    optimise(entry, "dependent-launch", mark_grid_dependencies);
    if (m_thorough && m_source.description.kind == image::kernel_kind::nd_range)
      optimise(entry, "uniform-warp-index",
               [&](llvm::Function& unit) { share_warp_index(unit, m_source.description.dimensions); });
    if (!llvm_versions::ptx_canonicalizes_vectors) step_each(module, "vector-canonicalize", scalarise_canonicalize);
    step_each(module, "wide-shifts", bound_wide_shifts);
    step(module, "converge-barriers", converge_before_barriers);
    step(module, "atomics", lower_atomics, m_settings);
    dump(module, m_settings, std::string(label) + m_code.symbol);

    const llvm::StringRef swap_scope = widest_swap_scope(module);
    llvm::Expected<emitted_ptx> emitted = m_generator.generate(module);
    if (!emitted) return emitted.takeError();
    m_code.isa_version = std::max(m_code.isa_version, emitted->isa_version);
    listing lines = read_listing(emitted->text, m_source.description.kind);
    if (is_enabled(m_settings, "mark-arguments")) mark_stable_arguments(lines, m_source.description);
    pin_rounding(lines);
    hide_approximated_operands(lines);
    respell_constant_subtractions(lines);
    truncate_before_stores(lines);
    drop_bfloat16_flushes(lines, m_generator.level());
    if (!llvm_versions::ptx_swaps_have_scopes) write_swap_scopes(lines, swap_scope);
    if (m_may_unroll && is_enabled(m_settings, "mark-rolled-loops")) mark_rolled_loops(lines);
    if (is_enabled(m_settings, "mark-blocks"))
      mark_block_loop(lines, module, image::ptx_flags::decode(m_code.flags).items_per_thread);
    return write_listing(lines);
  }

  const kernel& m_source;
  code_generator& m_generator;
  const options& m_settings;
  bool m_thorough;
  bool m_may_unroll = false;
  image::code m_code;
};

} // namespace
} // namespace ptx

result lower_ptx(llvm::Module& module, const options& settings) {
  std::map<std::pair<unsigned, std::uint32_t>, ptx::code_generator> generators;
  result built;
  for (const kernel& source : kernels_of(module)) {
    lowered_kernel& lowered = built.kernels.emplace_back(source.description.slot);
    lowered.omission = ptx::find_impossible_request(source.description);
    lowered.expected = !lowered.omission.empty();
    if (lowered.expected) continue;
    const auto [levels, omission] = ptx::choose_levels(source, settings);
    lowered.omission = omission;
    lowered.expected = !omission.empty();
    // A kernel that fails at one level keeps its code for the others.
    for (const unsigned level : levels) {
      const std::uint32_t version = ptx::oldest_isa_version(level, source.description);
      ptx::code_generator& generator = generators.try_emplace({level, version}, level, version, settings).first->second;
      if (llvm::Expected<image::code> code = ptx::pipeline(source, generator, settings).run(built.modules))
        lowered.codes.push_back(std::move(*code));
      else
        std::tie(lowered.omission, lowered.expected) = std::pair(llvm::toString(code.takeError()), false);
    }
  }
  if (is_enabled(settings, "machine-code")) ptx::embed_machine_code(built, settings);
  return built;
}

} // namespace falx::lowering
