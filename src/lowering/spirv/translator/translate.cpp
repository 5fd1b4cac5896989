// SPIR-V's whole pipeline, in order: from a neutral kernel to IR that LLVM's SPIR-V back end and the drivers are known
// to handle, and from there to a validated module. Each pass has a header in passes/, and may throw `refusal`.
//
// Unless its header says otherwise, a pass takes any control flow and integers of any width, and changes neither which
// convergent operations a work-item runs nor their order. All rely on SYCL's rule that a kernel does not write to its
// captures.

#include "lowering/spirv/translator/translate.hpp"

#include "lowering/spirv/translator/common/contraction.hpp"
#include "lowering/spirv/translator/common/ir.hpp"
#include "lowering/spirv/translator/passes/atomics.hpp"
#include "lowering/spirv/translator/passes/constant_expressions.hpp"
#include "lowering/spirv/translator/passes/decoy_loop.hpp"
#include "lowering/spirv/translator/passes/expand_copies.hpp"
#include "lowering/spirv/translator/passes/freezes.hpp"
#include "lowering/spirv/translator/passes/inline_calls.hpp"
#include "lowering/spirv/translator/passes/intrinsics.hpp"
#include "lowering/spirv/translator/passes/local_id_ranges.hpp"
#include "lowering/spirv/translator/passes/make_entry.hpp"
#include "lowering/spirv/translator/passes/maths.hpp"
#include "lowering/spirv/translator/passes/narrow_ids.hpp"
#include "lowering/spirv/translator/passes/opaque_divisors.hpp"
#include "lowering/spirv/translator/passes/paired_maths.hpp"
#include "lowering/spirv/translator/passes/pointer_constants.hpp"
#include "lowering/spirv/translator/passes/printf.hpp"
#include "lowering/spirv/translator/passes/promote_arguments.hpp"
#include "lowering/spirv/translator/passes/rebuild.hpp"
#include "lowering/spirv/translator/passes/scalarise.hpp"
#include "lowering/spirv/translator/passes/separate_casts.hpp"
#include "lowering/spirv/translator/passes/space_queries.hpp"
#include "lowering/spirv/translator/passes/split_integers.hpp"
#include "lowering/spirv/translator/passes/swapped_phis.hpp"
#include "lowering/spirv/translator/passes/zero_offset.hpp"
#include "lowering/steps.hpp"
#include "lowering/transforms/extensions.hpp"
#include "lowering/transforms/isolate.hpp"
#include "lowering/transforms/portable_forms.hpp"
#include "lowering/transforms/reducible.hpp"
#include "lowering/transforms/texture_branches.hpp"

#include <llvm/Target/TargetMachine.h>
#include <spirv-tools/libspirv.hpp>

namespace falx::lowering::spirv {
namespace {

/// Drivers do most of the optimising. Short loops are unrolled here, so that the arrays and the arguments which they
/// index need not stay in memory.
constexpr std::string_view unrolling = "function(sroa,loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>)";
constexpr std::string_view simplifying = "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";

rebuilt_kernel legalise(const kernel& source, const options& settings, pass_runner& runner) {
  const std::string label = "spirv." + std::to_string(source.description.slot);
  const std::unique_ptr<llvm::Module> module = isolate(*source.function);
  kernel copy = kernels_of(*module).front();
  copy.function->addDereferenceableParamAttr(0, source.description.argument_bytes);
  const bool contracts = settings.fast_math && allows_all_contraction(*module);
  const unsigned dimensions = source.description.dimensions;
  std::uint64_t flags = 0;
  const auto passes = [&](std::string_view list) { return [&, list](llvm::Module& unit) { runner.run(unit, list); }; };
  const auto each_body = [](void (*step)(llvm::Function&)) {
    return [step](llvm::Module& unit) {
      for (llvm::Function& function : unit)
        if (!function.isDeclaration()) step(function);
    };
  };

  run_step(*module, settings, "textures", use_software_textures);
  run_step(*module, settings, "portable-matrices", drop_tensor_cores);
  run_step(*module, settings, "portable-bfloat16", keep_portable_bfloat16);
  run_step(*module, settings, "inline", [&](auto&) { inline_calls(*copy.function); });
  run_step(*module, settings, "printf", [&](auto&) { lower_printf(*copy.function, settings); });
  run_step(*copy.function, settings, "pointer-constants", copy_pointer_constants);
  run_optimisation(*copy.function, settings, "id-ranges", bound_local_ids);
  run_optimisation(*copy.function, settings, "zero-offset", [&](auto&) { flags |= assume_no_offset(copy); });
  run_optimisation(*copy.function, settings, "restore-extensions", restore_extensions);
  run_step(*module, settings, "lower-hints", passes("function(lower-expect,lower-constant-intrinsics)"));
  run_optimisation(*module, settings, "unroll-loops", passes(unrolling));
  run_optimisation(*module, settings, "simplify-spirv", passes(simplifying));
  run_step(*module, settings, "lower-switch", passes("function(lower-switch)"));
  run_step(*module, settings, "reducible", each_body(make_reducible));
  run_optimisation(*copy.function, settings, "restore-extensions", restore_extensions);
  dump(*module, settings, label + ".simplified");

  run_step(*module, settings, "entry", [&](auto&) { flags |= make_entry(copy); });
  run_step(*module, settings, "atomics", lower_atomics);
  run_step(*module, settings, "copies", each_body(expand_copies));
  run_step(*module, settings, "intrinsics", each_body(expand_intrinsics));
  run_step(*module, settings, "paired-maths", each_body(lower_paired_maths));
  run_step(*module, settings, "scalarise", each_body(scalarise));
  run_step(*module, settings, "maths", each_body(lower_maths));
  run_step(*module, settings, "constant-expressions", each_body(expand_constant_expressions));
  run_step(*module, settings, "split-integers", each_body(split_integers));
  run_optimisation(*copy.function, settings, "promote-arguments", promote_arguments);
  run_step(*copy.function, settings, "space-queries", resolve_space_queries);
  verify(*module, "legalise for SPIR-V");
  run_step(*module, settings, "tidy", passes("function(instsimplify,early-cse,adce,unreachableblockelim),globaldce"));
  run_step(*module, settings, "constant-expressions", each_body(expand_constant_expressions));
  run_step(*module, settings, "freezes", each_body(remove_freezes));
  run_optimisation(*copy.function, settings, "id-ranges", assume_narrow_ids, dimensions);
  run_step(*copy.function, settings, "opaque-divisors", hide_divisors);
  run_step(*copy.function, settings, "swapped-phis", demote_swapped_phis);
  run_step(*copy.function, settings, "decoy-loop", add_decoy_loop);

  rebuilt_kernel result = rebuild(*copy.function, dimensions);
  result.flags |= flags;
  // Without this the module has ContractionOff, and only what the source fused is a call of fma.
  if (contracts) result.module->getOrInsertNamedMetadata("opencl.enable.FP_CONTRACT");
  after_step(*result.module, settings, "rebuild");
  run_step(*result.module, settings, "separate-casts", each_body(separate_casts));
  result.module->setSourceFileName(module->getSourceFileName());
  dump(*result.module, settings, label + ".rebuilt");
  result.module->setSourceFileName("");
  verify(*result.module, "rebuild for SPIR-V");
  return result;
}

/// The back end imports a built-in that it does not know. That is valid SPIR-V, but a driver need not resolve it.
bool imports_a_function(llvm::ArrayRef<std::uint32_t> words) {
  constexpr std::size_t header_words = 5;
  constexpr std::uint16_t op_function_end = 56;
  constexpr std::uint16_t op_label = 248;
  bool has_body = false;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16) {
    const auto opcode = static_cast<std::uint16_t>(words[at]);
    if (opcode == op_label) has_body = true;
    if (opcode == op_function_end && !std::exchange(has_body, false)) return true;
  }
  return false;
}

void validate(const std::string& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  std::string fault;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { fault += text; });
  spvtools::ValidatorOptions checks;
  checks.SetFriendlyNames(false);
  if (!tools.Validate(words.data(), words.size(), checks))
    throw refusal("LLVM made invalid SPIR-V of it (" + llvm::StringRef(fault).split('\n').first + ")");
  if (imports_a_function(words)) throw refusal("it needs a built-in that LLVM's SPIR-V back end does not know");
}

std::string generate(const rebuilt_kernel& kernel) {
  llvm::Module& module = *kernel.module;
  const auto machine =
      make_machine(kernel.level == 13 ? "spirv64v1.3-unknown-unknown" : "spirv64v1.2-unknown-unknown", "", "", 0);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  auto bytes = emit(module, *machine, output_kind::object);
  if (!bytes) throw refusal("LLVM's SPIR-V back end refused it (" + llvm::toString(bytes.takeError()) + ")");
  return std::move(*bytes);
}

} // namespace

translated translate(const kernel& source, const options& settings, pass_runner& passes) {
  try {
    const rebuilt_kernel kernel = legalise(source, settings, passes);
    std::string bytes = generate(kernel);
    validate(bytes);
    return {{kernel.level, kernel.flags, kernel.static_local_bytes, bytes.size()}, std::move(bytes)};
  } catch (const refusal& reason) {
    return {{.bytes = std::strlen(reason.what())}, reason.what()};
  }
}

} // namespace falx::lowering::spirv
