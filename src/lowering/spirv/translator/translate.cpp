#include "lowering/spirv/translator/translate.hpp"

#include "lowering/extensions.hpp"
#include "lowering/isolate.hpp"
#include "lowering/spirv/translator/steps.hpp"

#include <llvm/Target/TargetMachine.h>
#include <spirv-tools/libspirv.hpp>

namespace falx::lowering::spirv {
namespace {

// Drivers optimise what they are given. Short loops are unrolled here, so that the arrays and the arguments which they
// index need not stay in memory.
constexpr std::string_view simplifying =
    "function(lower-expect,lower-constant-intrinsics,sroa,loop-unroll<O2;no-partial;no-runtime;no-peeling;no-"
    "upperbound>,"
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,lower-switch,fix-irreducible)";
constexpr std::string_view tidying = "function(instsimplify,early-cse,adce,unreachableblockelim),globaldce";

void for_each_body(llvm::Module& module, std::initializer_list<void (*)(llvm::Function&)> steps) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      for (const auto step : steps) step(function);
}

rebuilt_kernel legalise(const kernel& source, const options& settings, pass_runner& passes) {
  const std::string label = "spirv." + std::to_string(source.description.slot);
  const std::unique_ptr<llvm::Module> module = isolate(*source.function);
  kernel copy = kernels_of(*module).front();
  copy.function->addDereferenceableParamAttr(0, source.description.argument_bytes);
  inline_calls(*copy.function);
  lower_reports(*copy.function, settings);
  copy_pointer_constants(*copy.function);
  bound_local_ids(*copy.function);
  std::uint64_t flags = assume_no_offset(copy);
  restore_extensions(*copy.function);
  passes.run(*module, simplifying);
  restore_extensions(*copy.function);
  dump(*module, settings, label + ".simplified");

  flags |= make_entry(copy);
  lower_atomics(*module);
  for_each_body(*module, {expand_copies, expand_intrinsics, lower_paired_maths, scalarise, lower_maths,
                          expand_constant_expressions, split_integers});
  read_argument_words(*copy.function);
  resolve_space_queries(*copy.function);
  verify(*module, "legalise for SPIR-V");
  passes.run(*module, tidying);
  for_each_body(*module, {expand_constant_expressions});
  assume_narrow_ids(*copy.function, source.description.dimensions);
  add_decoy_loop(*copy.function);

  rebuilt_kernel result = rebuild(*copy.function, source.description.dimensions);
  result.flags |= flags;
  result.module->setSourceFileName(module->getSourceFileName());
  dump(*result.module, settings, label + ".rebuilt");
  result.module->setSourceFileName("");
  verify(*result.module, "rebuild for SPIR-V");
  return result;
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
}

std::string generate(const rebuilt_kernel& kernel, const options& settings) {
  llvm::Module& module = *kernel.module;
  const auto machine =
      make_machine(kernel.level == 13 ? "spirv64v1.3-unknown-unknown" : "spirv64v1.2-unknown-unknown", "", "", 0);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  // What the source allows to be fused is a call of fma by now.
  if (settings.fast_math) module.getOrInsertNamedMetadata("opencl.enable.FP_CONTRACT");
  auto bytes = emit(module, *machine, output_kind::object);
  if (!bytes) throw refusal("LLVM's SPIR-V back end refused it (" + llvm::toString(bytes.takeError()) + ")");
  return std::move(*bytes);
}

} // namespace

translated translate(const kernel& source, const options& settings, pass_runner& passes) {
  try {
    const rebuilt_kernel kernel = legalise(source, settings, passes);
    std::string bytes = generate(kernel, settings);
    validate(bytes);
    return {{kernel.level, kernel.flags, kernel.static_local_bytes, bytes.size()}, std::move(bytes)};
  } catch (const refusal& reason) {
    return {{.bytes = std::strlen(reason.what())}, reason.what()};
  }
}

} // namespace falx::lowering::spirv
