// The commonest functions are written out here: a call spills every vector register, and the library leaves its quick
// path for results as ordinary as an underflow. The series are Taylor's.

#include "lowering/host/vector/maths.hpp"

#include <cmath>
#include <numbers>

namespace falx::lowering::host {
namespace {

using values = builder::values;

constexpr llvm::StringLiteral library_functions[] = {
    "acos", "acosh", "asin",  "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",  "erfc", "exp",
    "exp2", "exp10", "expm1", "hypot", "log",  "log10", "log1p", "log2", "pow", "sin",  "sinh", "tan",  "tanh"};

class maths_emitter {
public:
  maths_emitter(gang& at, Type* type, bool approximate)
      : g(at), m_type(type), m_is_float(type->getScalarType()->isFloatTy()), m_approximate(approximate),
        m_integers(type->getWithNewType(at.getIntNTy(type->getScalarSizeInBits()))) {}

  Value* emit(llvm::StringRef name, const values& x) {
    if (name == "exp") return exponential(x[0], 1);
    if (name == "exp2") return exponential(x[0], std::numbers::ln2_v<long double>);
    if (name == "exp10") return exponential(x[0], std::numbers::ln10_v<long double>);
    if (name == "ldexp") return load_exponent(x[0], x[1]);
    if (m_is_float && (name == "sin" || name == "cos"))
      return usually(name, x, g.CreateFCmpOLT(absolute(x[0]), real(8192)), [&] { return sine(x[0], name == "cos"); });
    if (m_is_float && (name == "log" || name == "log2"))
      return usually(name, x, is_positive_normal(x[0]), [&] { return logarithm(x[0], name == "log2"); });
    if (m_is_float && name == "pow")
      return usually(name, x, g.CreateAnd(is_positive_normal(x[0]), g.CreateFCmpOLT(absolute(x[1]), real(0x1p60))),
                     [&] { return power(x[0], x[1]); });
    return from_library(name, x);
  }

private:
  Value* real(double value) const { return llvm::ConstantFP::get(m_type, value); }
  Value* integer(std::int64_t value) const { return llvm::ConstantInt::getSigned(m_integers, value); }
  Value* bits(Value* x) { return g.CreateBitCast(x, m_integers); }
  Value* from_bits(Value* x) { return g.CreateBitCast(x, m_type); }
  Value* fma(Value* a, Value* b, Value* c) { return g.CreateFMA(a, b, c); }
  Value* absolute(Value* x) { return g.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x); }
  int fraction_bits() const { return m_is_float ? 23 : 52; }
  int bias() const { return m_is_float ? 127 : 1023; }
  /// Adding this leaves the nearest integer in a number's low bits.
  Value* rounder() const { return real(std::ldexp(1.5, fraction_bits())); }
  Value* power_of_two(Value* n) { return from_bits(g.CreateShl(g.CreateAdd(n, integer(bias())), fraction_bits())); }

  /// The sum of coefficient(k) x^k for k below `terms`.
  Value* series(Value* x, int terms, llvm::function_ref<double(int)> coefficient) {
    Value* sum = real(coefficient(terms - 1));
    for (int k = terms - 2; k >= 0; --k) sum = fma(sum, x, real(coefficient(k)));
    return sum;
  }

  static double inverse_factorial(int k) { return k <= 1 ? 1 : inverse_factorial(k - 1) / k; }

  Value* from_library(llvm::StringRef name, values arguments) {
    // An inactive lane must not send the function down a slow path.
    for (Value*& argument : arguments) argument = g.CreateSelect(g.mask, argument, real(name == "acosh" ? 2 : 0.5));
    return call_vector_library(g, g.target, name, arguments);
  }

  Value* usually(llvm::StringRef name, const values& x, Value* in_range, llvm::function_ref<Value*()> quick) {
    return g
        .choose(
            g.CreateFreeze(g.in_all_active(in_range)), [&] { return values{quick()}; },
            // A lane's result must not depend on its neighbours' arguments.
            [&] {
              Value* slow = from_library(name, x);
              return values{g.CreateSelect(in_range, quick(), slow)};
            })
        .front();
  }

  /// e^(rate x), as 2^n times a power near 1.
  Value* exponential(Value* x, long double rate) {
    const long double step = std::numbers::ln2_v<long double> / rate; // Of x, for which the result doubles.
    const auto limit = static_cast<double>((bias() + fraction_bits() + 2) * step);
    x = g.CreateSelect(g.CreateFCmpOGT(x, real(limit)), real(limit), x);
    x = g.CreateSelect(g.CreateFCmpOLT(x, real(-limit)), real(-limit), x);
    Value* rounded = fma(x, real(static_cast<double>(1 / step)), rounder());
    Value* n = g.CreateFSub(rounded, rounder());
    const double high = m_is_float ? static_cast<float>(step) : static_cast<double>(step);
    Value* rest = fma(n, real(-high), x);
    if (step != high) rest = fma(n, real(static_cast<double>(high - step)), rest);
    return scaled_exponential(rounded, rest, rate);
  }

  /// 2^n e^(rate rest), where `rounded` is n plus the rounder.
  Value* scaled_exponential(Value* rounded, Value* rest, long double rate) {
    const int terms = !m_is_float ? 14 : m_approximate ? 7 : 8;
    Value* power =
        series(rest, terms, [&](int k) { return static_cast<double>(inverse_factorial(k) * std::pow(rate, k)); });
    // In two steps, so that the result may overflow or be subnormal.
    Value* exponent = g.CreateSub(bits(rounded), bits(rounder()));
    Value* half = g.CreateAShr(exponent, 1);
    power = g.CreateFMul(power, power_of_two(half));
    return g.CreateFMul(power, power_of_two(g.CreateSub(exponent, half)));
  }

  Value* load_exponent(Value* x, Value* exponent) {
    Value* n = g.CreateSExtOrTrunc(exponent, m_integers);
    Value* in_range = g.CreateICmpULT(g.CreateAdd(n, integer(bias() - 1)), integer(2 * bias()));
    const auto in_turn = [&] {
      return g.each_lane({x, exponent},
                         [&](llvm::ArrayRef<Value*> own) { return values{g.CreateLdexp(own[0], own[1])}; });
    };
    Value* quick = g.CreateFreeze(g.in_all_active(in_range));
    return g.choose(quick, [&] { return values{g.CreateFMul(x, power_of_two(n))}; }, in_turn).front();
  }

  /// For floats below 8192. With x = n pi + r, sin x = +-sin r; the cosine takes n half-way between integers.
  Value* sine(Value* x, bool cosine) {
    Value* size = absolute(x);
    Value* rounded = cosine ? g.CreateFAdd(fma(size, real(std::numbers::inv_pi), real(0.5)), rounder())
                            : fma(size, real(std::numbers::inv_pi), rounder());
    Value* n = g.CreateFSub(rounded, rounder());
    if (cosine) n = g.CreateFSub(n, real(0.5));
    Value* rest = size;
    long double pi_left = std::numbers::pi_v<long double>;
    for (int piece = 0; piece < 3; ++piece) {
      rest = fma(n, real(-static_cast<float>(pi_left)), rest);
      pi_left -= static_cast<float>(pi_left);
    }
    Value* square = g.CreateFMul(rest, rest);
    Value* tail = series(square, 6, [](int k) { return (k % 2 == 0 ? -1 : 1) * inverse_factorial(2 * k + 3); });
    Value* result = fma(g.CreateFMul(rest, square), tail, rest);
    Value* sign = g.CreateShl(bits(rounded), 31);
    if (!cosine) sign = g.CreateXor(sign, g.CreateAnd(bits(x), 0x80000000));
    return from_bits(g.CreateXor(bits(result), sign));
  }

  Value* is_positive_normal(Value* x) {
    return g.CreateICmpULT(g.CreateSub(bits(x), integer(0x00800000)), integer(0x7f000000));
  }

  /// A positive normal float as 2^n (1 + f). With s = f / (2 + f), log(1 + f) = 2 atanh s.
  std::array<Value*, 3> split_for_logarithm(Value* x) {
    Value* exponent = g.CreateAShr(g.CreateSub(bits(x), bits(real(std::numbers::sqrt2 / 2))), fraction_bits());
    Value* f = g.CreateFSub(from_bits(g.CreateSub(bits(x), g.CreateShl(exponent, fraction_bits()))), real(1));
    return {g.CreateSIToFP(exponent, m_type), f, g.CreateFDiv(f, g.CreateFAdd(f, real(2)))};
  }

  Value* logarithm(Value* x, bool base_two) {
    const auto [n, f, s] = split_for_logarithm(x);
    Value* square = g.CreateFMul(s, s);
    Value* tail = series(square, 4, [](int k) { return 2.0 / (2 * k + 3); });
    Value* fraction = fma(s, fma(square, tail, g.CreateFNeg(f)), f); // 2 s = f - s f
    return base_two ? fma(fraction, real(std::numbers::log2e), n) : fma(n, real(std::numbers::ln2), fraction);
  }

  /// 2^(y log2 x). The exponent's error is magnified, so it is carried as the sum of a high float and a low one.
  Value* power(Value* x, Value* y) {
    const auto lost_in_product = [&](Value* a, Value* b, Value* product) { return fma(a, b, g.CreateFNeg(product)); };
    const auto [n, f, s] = split_for_logarithm(x);
    // s is short of f / (2 + f) by (f - 2 s - s f) / (2 + f), and atanh's slope makes that divisor 2 (1 + s).
    Value* residue = fma(g.CreateFNeg(s), f, fma(s, real(-2), f));
    Value* square = g.CreateFMul(s, s);
    Value* tail = g.CreateFMul(g.CreateFMul(s, square), series(square, 5, [](int k) { return 1.0 / (2 * k + 3); }));
    Value* beyond_s = fma(residue, fma(g.CreateFSub(square, s), real(0.5), real(0.5)), tail);

    constexpr double factor = 2 * std::numbers::log2e;
    Value* fraction = g.CreateFMul(s, real(factor));
    Value* high = g.CreateFAdd(n, fraction);
    Value* low =
        g.CreateFAdd(g.CreateFAdd(g.CreateFSub(n, high), fraction), lost_in_product(s, real(factor), fraction));
    low = fma(beyond_s, real(factor), fma(s, real(factor - static_cast<float>(factor)), low));

    Value* exponent = g.CreateFMul(y, high);
    Value* correction = fma(y, low, lost_in_product(y, high, exponent));
    Value* whole = g.CreateFAdd(exponent, correction);
    Value* limit = real(bias() + fraction_bits() + 3);
    Value* beyond = g.CreateFCmpOGT(absolute(whole), limit);
    Value* rounded = g.CreateFAdd(g.CreateSelect(beyond, g.CreateCopySign(limit, whole), whole), rounder());
    Value* rest = g.CreateFAdd(g.CreateFSub(exponent, g.CreateFSub(rounded, rounder())), correction);
    return scaled_exponential(rounded, g.CreateSelect(beyond, real(0), rest), std::numbers::ln2_v<long double>);
  }

  gang& g;
  Type* m_type;
  bool m_is_float;
  bool m_approximate;
  Type* m_integers;
};

} // namespace

bool has_vector_maths(llvm::StringRef name) { return name == "ldexp" || llvm::is_contained(library_functions, name); }

Value* vector_maths(gang& g, llvm::StringRef name, values arguments, llvm::FastMathFlags flags) {
  Type* type = arguments.front()->getType();
  Type* working = type->getScalarType()->is16bitFPTy() ? g.wide(g.getFloatTy()) : type;
  for (Value*& argument : arguments)
    if (argument->getType() == type) argument = g.CreateFPExt(argument, working);
  return g.CreateFPTrunc(maths_emitter(g, working, flags.approxFunc()).emit(name, arguments), type);
}

} // namespace falx::lowering::host
