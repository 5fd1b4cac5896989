#include "lowering/amdgcn/maths.hpp"

#include "lowering/transforms/libraries.hpp"
#include "lowering/transforms/maths_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace falx::lowering::amdgcn {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

constexpr llvm::StringLiteral library_prefix = "__ocml_";

/// The intrinsic for the GPU's approximation of a function of `float`s, if it has one.
intrinsic::ID approximation_of(llvm::StringRef name) {
  return llvm::StringSwitch<intrinsic::ID>(name)
      .Case("sin", intrinsic::sin)
      .Case("cos", intrinsic::cos)
      .Case("exp", intrinsic::exp)
      .Case("exp2", intrinsic::exp2)
      .Case("exp10", intrinsic::exp10)
      .Case("log", intrinsic::log)
      .Case("log2", intrinsic::log2)
      .Case("log10", intrinsic::log10)
      .Case("rsqrt", intrinsic::amdgcn_rsq)
      .Default(intrinsic::not_intrinsic);
}

Value* call_library(builder& out, llvm::StringRef name, llvm::Type* result, const maths_operands& operands) {
  const std::string symbol = (library_prefix + name + (operands[0]->getType()->isFloatTy() ? "_f32" : "_f64")).str();
  auto* type = llvm::FunctionType::get(result, llvm::map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  return out.CreateCall(out.GetInsertBlock()->getModule()->getOrInsertFunction(symbol, type), operands);
}

/// Works around the places where the library misses SYCL's bounds.
Value* call_corrected(builder& out, llvm::StringRef name, llvm::Type* result, const maths_operands& operands) {
  Value* x = operands[0];
  // Its float version is about 40 ulp out near -15.
  if (name == "tgamma" && result->isFloatTy())
    return out.CreateFPTrunc(call_library(out, name, out.getDoubleTy(), {out.CreateFPExt(x, out.getDoubleTy())}),
                             result);
  Value* value = call_library(out, name, result, operands);
  if (name != "expm1" && name != "log1p") return value;
  // These two lose the sign of -0.
  return out.CreateSelect(out.CreateFCmpOEQ(x, llvm::ConstantFP::getZero(result)), x, value);
}

Value* compute(builder& out, llvm::StringRef name, llvm::Type* result, maths_operands operands) {
  if (const intrinsic::ID quick = approximation_of(name);
      quick != intrinsic::not_intrinsic && result->isFloatTy() && out.getFastMathFlags().approxFunc())
    return out.CreateIntrinsic(result, quick, operands);
  if (!operands.back()->getType()->isPointerTy()) return call_corrected(out, name, result, operands);

  // The library can store a second result only in private memory.
  llvm::Type* second = name == "modf" ? result : out.getInt32Ty();
  Value* place = at_start_of(*out.GetInsertBlock()->getParent()).CreateAlloca(second);
  Value* destination = std::exchange(operands.back(), place);
  Value* first = call_library(out, name, result, operands);
  out.CreateStore(out.CreateLoad(second, place), destination);
  return first;
}

/// The library's number for the processor: 9010 for gfx90a, and 10300 for gfx1030.
unsigned isa_version(std::uint16_t processor) {
  const unsigned major = (processor >> 12) * 10 + (processor >> 8 & 0xf);
  return major * 1000 + (processor >> 4 & 0xf) * 100 + (processor & 0xf);
}

} // namespace

void call_maths_library(llvm::Module& module) { replace_maths(module, compute); }

llvm::StringRef needed_maths(const llvm::Module& module) {
  for (const llvm::Function& function : module)
    if (llvm::StringRef name = function.getName(); name.consume_front(library_prefix)) return name.rsplit('_').first;
  return {};
}

void link_maths_library(llvm::Module& module, image::amdgcn_level level, const std::string& folder) {
  link_library(module, open_library(module, folder + "/ocml.bc"));
  // ROCm has a file to link for each value of each switch, but an older ROCm has none for a newer processor.
  const std::pair<const char*, unsigned> switches[] = {{"__oclc_ISA_version", isa_version(level.processor)},
                                                       {"__oclc_ABI_version", 100 * code_object_version(level)},
                                                       {"__oclc_wavefrontsize64", level.wavefront_size() == 64},
                                                       {"__oclc_correctly_rounded_sqrt32", 1},
                                                       {"__oclc_daz_opt", 0},
                                                       {"__oclc_finite_only_opt", 0},
                                                       {"__oclc_unsafe_math_opt", 0}};
  for (const auto& [name, value] : switches) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr) continue;
    variable->setInitializer(llvm::ConstantInt::get(variable->getValueType(), value));
    variable->setVisibility(llvm::GlobalValue::DefaultVisibility);
    variable->setLinkage(llvm::GlobalValue::PrivateLinkage);
  }
}

} // namespace falx::lowering::amdgcn
