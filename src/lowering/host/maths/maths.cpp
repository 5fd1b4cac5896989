#include "lowering/host/maths/maths.hpp"

#include "lowering/c_maths.hpp"
#include "lowering/host/maths/formulas.hpp"
#include "lowering/host/maths/library.hpp"
#include "lowering/steps.hpp"

#include <numbers>

namespace falx::lowering::host {
namespace {

using values = builder::values;
using way = llvm::function_ref<Value*()>;

class maths_emitter {
public:
  maths_emitter(builder& at, const maths_site& site, Type* type)
      : b(at), m_site(site), m_type(type), m_is_float(type->getScalarType()->isFloatTy()),
        f(at, type, site.approximate) {}

  Value* by_formula(llvm::StringRef name, const values& x) {
    if (name == "exp") return f.exponential(x[0], 1);
    if (name == "exp2") return f.exponential(x[0], std::numbers::ln2_v<long double>);
    if (name == "exp10") return f.exponential(x[0], std::numbers::ln10_v<long double>);
    if (name == "tanh") return f.hyperbolic_tangent(x[0]);
    if (name == "erf") return f.error_function(x[0]);
    if (name == "erfc") return f.complementary_error_function(x[0]);
    const auto slow = [&] { return by_library(name, x); };
    if (name == "sin" || name == "cos")
      return usually(f.is_small_angle(x[0]), [&] { return f.sine(x[0], name == "cos"); }, slow);
    if (name == "log" || name == "log2")
      return usually(f.is_positive_normal(x[0]), [&] { return f.logarithm(x[0], name == "log2"); }, slow);
    Value* moderate = b.CreateFCmpOLT(f.absolute(x[1]), f.real(0x1p60));
    const auto positive = [&] { return values{f.power(x[0], x[1])}; };
    const auto any_sign = [&] { return values{signed_power(x[0], x[1], moderate, slow)}; };
    return b.choose(everywhere(b.CreateAnd(f.is_positive_normal(x[0]), moderate)), positive, any_sign).front();
  }

  /// Calls the library, and corrects its results in the cases that image/host_maths.hpp lists.
  Value* by_library(llvm::StringRef name, const values& x) {
    const auto plain = [&] { return call(name, x); };
    const auto at_most = [&](Value* value, double limit) { return b.CreateFCmpULE(value, f.real(limit)); };
    if (name == "sinh" || name == "cosh")
      return usually(at_most(f.absolute(x[0]), m_is_float ? 80 : 700), plain, [&] { return huge_cosh(name, x[0]); });
    if (name == "asinh")
      return usually(at_most(f.absolute(x[0]), 0x1p60), plain,
                     [&] { return b.CreateCopySign(huge_acosh(f.absolute(x[0])), x[0]); });
    if (name == "acosh") return usually(at_most(x[0], 0x1p60), plain, [&] { return huge_acosh(x[0]); });
    if (name == "log1p") return usually(at_most(x[0], 0x1p60), plain, [&] { return call("log", x); });
    if (name == "lgamma") return usually(at_most(x[0], 0x1p60), plain, [&] { return huge_lgamma(x[0]); });
    if (name == "tgamma")
      return usually(b.CreateFCmpUGE(x[0], f.real(m_is_float ? -28 : -168)), plain, [&] { return tiny_gamma(x[0]); });
    Value* result = plain();
    if (name != "exp" && name != "pow") return result;
    Value* infinity = llvm::ConstantFP::getInfinity(m_type);
    return usually(
        b.CreateFCmpUNE(f.absolute(result), infinity), [&] { return result; },
        [&] { return b.CreateCopySign(huge_power(name, x), result); });
  }

private:
  Value* call(llvm::StringRef name, values arguments) {
    // An inactive lane must not send the function down a slow path.
    if (m_site.mask != nullptr)
      for (Value*& argument : arguments)
        argument = b.CreateSelect(m_site.mask, argument, f.real(name == "acosh" ? 2 : 0.5));
    return call_maths_library(b, m_site.target, name, arguments);
  }

  Value* everywhere(Value* condition) {
    if (m_site.mask == nullptr) return b.CreateFreeze(condition);
    Value* outside = b.CreateLogicalAnd(m_site.mask, b.CreateNot(condition));
    const unsigned lanes = llvm::cast<llvm::FixedVectorType>(m_type)->getNumElements();
    return b.CreateFreeze(b.CreateIsNull(b.CreateBitCast(outside, b.getIntNTy(lanes))));
  }

  /// Gives `quick` in the lanes where the condition holds, which is expected to be all, and `slow` in the others.
  Value* usually(Value* in_range, way quick, way slow) {
    const auto mixed = [&] {
      Value* others = slow();
      return values{m_site.mask == nullptr ? others : b.CreateSelect(in_range, quick(), others)};
    };
    return b.choose(everywhere(in_range), [&] { return values{quick()}; }, mixed).front();
  }

  /// Extends the formula for a power to the other common bases: 0, and negative numbers with a whole exponent.
  Value* signed_power(Value* x, Value* y, Value* moderate, way slow) {
    const auto is_whole = [&](Value* z) {
      return b.CreateFCmpOEQ(z, b.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, z));
    };
    Value* whole = is_whole(y);
    Value* vanishes = b.CreateAnd(b.CreateFCmpOEQ(x, f.real(0)), b.CreateFCmpOGT(y, f.real(0)));
    Value* size = f.absolute(x);
    Value* is_real = b.CreateAnd(f.is_positive_normal(size), b.CreateOr(whole, b.CreateFCmpOGT(x, f.real(0))));
    Value* power = b.CreateSelect(vanishes, f.real(0), f.power(size, y));
    Value* is_odd = b.CreateAnd(whole, b.CreateNot(is_whole(b.CreateFMul(y, f.real(0.5)))));
    power = b.CreateSelect(is_odd, b.CreateCopySign(power, x), power);
    return usually(b.CreateAnd(moderate, b.CreateOr(vanishes, is_real)), [&] { return power; }, slow);
  }

  /// The magnitude of exp or pow, from its square root.
  Value* huge_power(llvm::StringRef name, values x) {
    x.front() = f.absolute(x.front());
    x.back() = b.CreateFMul(x.back(), f.real(0.5));
    Value* root = call(name, x);
    // Half of the least exponent is 0, which makes the root of an infinite power 1.
    return b.CreateSelect(b.CreateFCmpOEQ(root, f.real(1)), llvm::ConstantFP::getInfinity(m_type),
                          b.CreateFMul(root, root));
  }

  /// e^|x| / 2, from its square root, which overflows later.
  Value* huge_cosh(llvm::StringRef name, Value* x) {
    Value* root = call("exp", {b.CreateFMul(f.absolute(x), f.real(0.5))});
    Value* size = b.CreateFMul(b.CreateFMul(root, f.real(0.5)), root);
    return name == "sinh" ? b.CreateCopySign(size, x) : size;
  }

  Value* huge_acosh(Value* x) { return b.CreateFAdd(call("log", {x}), f.real(std::numbers::ln2)); }

  /// x (log x - 1), which is Stirling's series without the terms that are too small to matter.
  Value* huge_lgamma(Value* x) { return b.CreateFMul(x, b.CreateFSub(call("log", {x}), f.real(1))); }

  /// gamma(x) = gamma(x + 16) / (x (x + 1) ... (x + 15)). Where gamma(x + 16) is inexact, the quotient is zero.
  Value* tiny_gamma(Value* x) {
    constexpr int shift = 16;
    Value* product = x;
    for (int k = 1; k < shift; ++k) product = b.CreateFMul(product, b.CreateFAdd(x, f.real(k)));
    Value* quotient = b.CreateFDiv(call("tgamma", {b.CreateFAdd(x, f.real(shift))}), product);
    // It is negative where the floor of x is odd.
    Value* half = b.CreateFMul(x, f.real(0.5));
    Value* fraction = b.CreateFSub(half, b.CreateUnaryIntrinsic(llvm::Intrinsic::floor, half));
    return b.CreateCopySign(quotient, b.CreateFSub(f.real(0.5), fraction));
  }

  builder& b;
  const maths_site& m_site;
  Type* m_type;
  bool m_is_float;
  maths_formulas f;
};

} // namespace

llvm::StringRef maths_name(const llvm::CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_empty()) return {};
  const Type* element = call.getArgOperand(0)->getType()->getScalarType();
  if (!element->is16bitFPTy() && !element->isFloatTy() && !element->isDoubleTy()) return {};
  if (!callee->isIntrinsic()) return c_maths_function(callee->getName()).value_or("");
  return llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(std::strlen("llvm."));
}

bool uses_formula(const options& settings, llvm::StringRef name) {
  if (!is_enabled(settings, "inline-maths")) return false;
  return llvm::is_contained({"exp", "exp2", "exp10", "tanh", "erf", "erfc", "sin", "cos", "log", "log2", "pow"}, name);
}

Value* emit_maths(builder& b, const maths_site& site, llvm::StringRef name, values arguments) {
  const llvm::IRBuilderBase::FastMathFlagGuard guard(b);
  b.clearFastMathFlags();
  Type* type = arguments.front()->getType();
  Type* working = type->getScalarType()->is16bitFPTy() ? type->getWithNewType(b.getFloatTy()) : type;
  for (Value*& argument : arguments) argument = b.CreateFPExt(argument, working);
  maths_emitter emitter(b, site, working);
  const bool formula = site.target.has_fma && uses_formula(site.settings, name);
  return b.CreateFPTrunc(formula ? emitter.by_formula(name, arguments) : emitter.by_library(name, arguments), type);
}

} // namespace falx::lowering::host
