#include "lowering/host/vector/maths.hpp"

#include "lowering/host/maths/formulas.hpp"
#include "lowering/host/maths/library.hpp"
#include "lowering/host/maths/maths.hpp"

namespace falx::lowering::host {
namespace {

using values = builder::values;

/// Emits `ldexp` as one product if 2^n is a normal number in every lane, since that rounds the same way.
Value* load_exponent(gang& g, Value* x, Value* exponent) {
  Type* type = x->getType();
  if (type->getScalarType()->is16bitFPTy())
    return g.CreateFPTrunc(load_exponent(g, g.CreateFPExt(x, g.wide(g.getFloatTy())), exponent), type);
  maths_formulas f(g, type, false);
  Value* n = g.CreateSExtOrTrunc(exponent, f.integer(0)->getType());
  Value* in_range = g.CreateICmpULT(g.CreateAdd(n, f.integer(f.bias() - 1)), f.integer(std::int64_t{2} * f.bias()));
  const auto in_turn = [&] {
    return g.each_lane({x, exponent},
                       [&](llvm::ArrayRef<Value*> own) { return values{g.CreateLdexp(own[0], own[1])}; });
  };
  Value* quick = g.CreateFreeze(g.in_all_active(in_range));
  return g.choose(quick, [&] { return values{g.CreateFMul(x, f.power_of_two(n))}; }, in_turn).front();
}

} // namespace

bool has_vector_maths(llvm::StringRef name) { return name == "ldexp" || library_arity(name) != 0; }

Value* vector_maths(gang& g, llvm::StringRef name, const values& arguments, llvm::FastMathFlags flags) {
  if (name == "ldexp") return load_exponent(g, arguments[0], arguments[1]);
  return emit_maths(g, {.settings = g.settings, .target = g.target, .mask = g.mask, .approximate = flags.approxFunc()},
                    name, arguments);
}

} // namespace falx::lowering::host
