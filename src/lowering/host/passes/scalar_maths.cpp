#include "lowering/host/passes/scalar_maths.hpp"

#include "lowering/host/maths/library.hpp"
#include "lowering/host/maths/maths.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::lowering::host {
namespace {

using values = builder::values;

/// The least capable processor that has FMA.
const processor& first_with_fma(const llvm::Module& module) {
  return *std::ranges::find(processors_for(module), true, &processor::has_fma);
}

/// Calls the internal function for this name, type and site, and defines it first if the module lacks it.
Value* call_own(builder& caller, const maths_site& site, llvm::StringRef name, const values& arguments) {
  llvm::Module& module = *caller.GetInsertBlock()->getModule();
  Type* type = arguments.front()->getType();
  std::string symbol;
  llvm::raw_string_ostream(symbol) << "falx::" << name << '(' << *type << ") [" << site.target.name
                                   << (site.approximate ? " approximate]" : "]");
  if (Function* known = module.getFunction(symbol)) return caller.CreateCall(known, arguments);

  auto* signature = llvm::FunctionType::get(type, llvm::SmallVector<Type*, 2>(arguments.size(), type), false);
  Function* function = Function::Create(signature, Function::InternalLinkage, symbol, module);
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setUWTableKind(llvm::UWTableKind::Default);
  compile_for(*function, site.target);
  builder b(BasicBlock::Create(module.getContext(), "", function));
  const values x(llvm::make_pointer_range(function->args()));
  const auto here = [&] { return values{emit_maths(b, site, name, x)}; };
  const auto with_fma = [&] {
    const maths_site fused{
        .settings = site.settings, .target = first_with_fma(module), .approximate = site.approximate};
    return values{call_own(b, fused, name, x)};
  };
  const bool asks = !site.target.has_fma && uses_formula(site.settings, name);
  b.CreateRet((asks ? b.choose(emit_fma_check(b), with_fma, here) : here()).front());
  return caller.CreateCall(function, arguments);
}

Value* compute(builder& b, const maths_site& site, llvm::StringRef name, const values& arguments) {
  auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(arguments.front()->getType());
  if (vector == nullptr) return call_own(b, site, name, arguments);
  Value* all = llvm::PoisonValue::get(vector);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    const values own = llvm::map_to_vector<4>(arguments, [&](Value* x) { return b.CreateExtractElement(x, lane); });
    all = b.CreateInsertElement(all, call_own(b, site, name, own), lane);
  }
  return all;
}

void lower_call(llvm::CallInst& call, const options& settings) {
  const llvm::StringRef name = maths_name(call);
  if (name != "sincos" && library_arity(name) == 0) return;
  const processor& baseline = baseline_for(*call.getModule());
  const bool is_baseline = call.getFunction()->getFnAttribute("target-cpu").getValueAsString() == baseline.llvm_name;
  const maths_site site{.settings = settings,
                        .target = is_baseline ? baseline : first_with_fma(*call.getModule()),
                        .approximate = llvm::isa<llvm::FPMathOperator>(call) && call.hasApproxFunc()};
  builder b(&call);
  const values arguments(call.args());
  if (name != "sincos") return replace(call, compute(b, site, name, arguments));
  Value* sine = b.CreateInsertValue(llvm::PoisonValue::get(call.getType()), compute(b, site, "sin", arguments), 0);
  replace(call, b.CreateInsertValue(sine, compute(b, site, "cos", arguments), 1));
}

} // namespace

void lower_scalar_maths(llvm::Module& module, const options& settings) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (Function& function : module) calls.append(instructions_of<llvm::CallInst>(function));
  for (llvm::CallInst* call : calls) lower_call(*call, settings);
}

} // namespace falx::lowering::host
