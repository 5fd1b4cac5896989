// The series are Taylor's, unless a comment says otherwise.

#include "lowering/host/maths/formulas.hpp"

#include <cmath>
#include <numbers>

namespace falx::lowering::host {
namespace {

constexpr long double ln2 = std::numbers::ln2_v<long double>;

double inverse_factorial(int k) { return k <= 1 ? 1 : inverse_factorial(k - 1) / k; }

/// The coefficient of x^k in e^(rate x).
double exponential_term(int k, long double rate) {
  return static_cast<double>(inverse_factorial(k) * std::pow(rate, k));
}

/// P(x) / Q(x), from the lowest power up: a minimax fit, with a relative error below half an ulp up to the limit.
struct rational {
  std::initializer_list<double> p, q;
  double limit;
};

// erf(x) / x, in x^2. Past the limit of x, erf rounds to 1.
// clang-format off
const rational float_erf{
    {1.128379147, 0.1903796991, 0.0527452133, 0.003764473691, 0.0002848579182, 2.050307129e-6},
    {1, 0.502052364, 0.1140980711, 0.01496693243, 0.001162259625, 3.809269029e-5}, 3.92};
const rational double_erf{
    {1.12837916709551257, 0.220047779642499846, 0.0660987403000521241, 0.00688260602436692292, 0.000855000019848108325,
     0.0000568619803055603408, 3.89568869534870132e-6, 1.69172419783264176e-7, 6.74976137571699039e-9,
     1.71643098507703076e-10, 3.33462572022308308e-12, 2.22968839830462602e-14, 1.57527770213264871e-17},
    {1, 0.528345600538610415, 0.134693683571977499, 0.0219724090555893604, 0.00256251955998488447,
     0.000225848674990223848, 0.0000154783406638099797, 8.33761355682675937e-7, 3.50967270690565855e-8,
     1.12264657182293275e-9, 2.54552920144424257e-11, 3.32060544441659953e-13, 8.86823416919068184e-16}, 5.93};

// erfc(x) e^(x^2), in x. Past the limit, erfc rounds to 0.
const rational float_erfc{
    {1, 1.239806632, 0.7329596918, 0.2298207222, 0.03290405962},
    {1, 2.368186217, 2.405163531, 1.327878939, 0.4073719189, 0.05832026943}, 10.5};
const rational double_erfc{
    {1, 2.19240495669020267, 2.37766212245824214, 1.6381858630873697, 0.782517503452814939, 0.267649913981379625,
     0.0655448922738132445, 0.0111200669228194415, 0.00119502897888541197, 0.0000628847373955922205},
    {1, 3.32078412378570562, 5.12476574616008743, 4.85233342156701048, 3.13109278455494812, 1.44400467898789419,
     0.484196296620105827, 0.117234363453041558, 0.0197655355902279294, 0.00211813371552298363,
     0.000111460294960312118}, 28};
// clang-format on

} // namespace

maths_formulas::maths_formulas(builder& at, Type* type, bool approximate)
    : b(at), m_type(type), m_is_float(type->getScalarType()->isFloatTy()), m_approximate(approximate),
      m_integers(type->getWithNewType(at.getIntNTy(type->getScalarSizeInBits()))) {}

Value* maths_formulas::rounder() const { return real(std::ldexp(1.5, fraction_bits())); }

maths_formulas::split maths_formulas::constant(long double value) const {
  const double high = m_is_float ? static_cast<float>(value) : static_cast<double>(value);
  return {real(high), real(static_cast<double>(value - high))};
}

Value* maths_formulas::series(Value* x, int terms, llvm::function_ref<double(int)> coefficient) {
  Value* sum = real(coefficient(terms - 1));
  for (int k = terms - 2; k >= 0; --k) sum = fma(sum, x, real(coefficient(k)));
  return sum;
}

Value* maths_formulas::polynomial(Value* x, llvm::ArrayRef<double> coefficients) {
  return series(x, static_cast<int>(coefficients.size()), [&](int k) { return coefficients[k]; });
}

maths_formulas::reduced maths_formulas::reduce(Value* x, long double step) {
  Value* rounded = fma(x, real(static_cast<double>(1 / step)), rounder());
  Value* n = b.CreateFSub(rounded, rounder());
  const auto [high, low] = constant(-step);
  Value* rest = fma(n, high, x);
  return {rounded, step == 1 ? rest : fma(n, low, rest)};
}

Value* maths_formulas::exponential_series(Value* rest, long double rate) {
  const int terms = !m_is_float ? 14 : m_approximate ? 7 : 8;
  return series(rest, terms, [&](int k) { return exponential_term(k, rate); });
}

/// x 2^n, in two steps, so that the result may overflow or be subnormal.
Value* maths_formulas::scale(Value* x, Value* rounded) {
  Value* exponent = b.CreateSub(bits(rounded), bits(rounder()));
  Value* half = b.CreateAShr(exponent, 1);
  x = b.CreateFMul(x, power_of_two(half));
  return b.CreateFMul(x, power_of_two(b.CreateSub(exponent, half)));
}

Value* maths_formulas::exponential(Value* x, long double rate) {
  const long double step = ln2 / rate; // The result doubles each time x grows by this.
  const auto limit = static_cast<double>((bias() + fraction_bits() + 2) * step);
  x = at_most(x, limit);
  // A product that underflows is slow on many processors, so a result that is sure to be 0 is not computed.
  Value* vanishes = b.CreateFCmpOLT(x, real(-limit));
  const auto [rounded, rest] = reduce(b.CreateSelect(vanishes, real(0), x), step);
  return b.CreateSelect(vanishes, real(0), scale(exponential_series(rest, rate), rounded));
}

/// With e = expm1(2 |x|), tanh |x| = e / (e + 2).
Value* maths_formulas::hyperbolic_tangent(Value* x) {
  Value* size = at_most(absolute(x), m_is_float ? 10 : 20); // From there on, the result rounds to 1.
  const auto [rounded, rest] = reduce(b.CreateFAdd(size, size), ln2);
  Value* tail = series(rest, m_is_float ? 6 : 12, [](int k) { return inverse_factorial(k + 2); });
  Value* near_zero = fma(b.CreateFMul(rest, rest), tail, rest);
  Value* factor = power_of_two(b.CreateSub(bits(rounded), bits(rounder())));
  Value* e = fma(factor, near_zero, b.CreateFSub(factor, real(1)));
  return b.CreateCopySign(b.CreateFDiv(e, b.CreateFAdd(e, real(2))), x);
}

Value* maths_formulas::error_function(Value* x) {
  const rational& fit = m_is_float ? float_erf : double_erf;
  Value* size = absolute(x);
  Value* square = b.CreateFMul(size, size);
  Value* above = b.CreateFMul(size, polynomial(square, fit.p));
  Value* ratio = at_most(b.CreateFDiv(above, polynomial(square, fit.q)), 1);
  return b.CreateCopySign(b.CreateSelect(b.CreateFCmpOGE(size, real(fit.limit)), real(1), ratio), x);
}

Value* maths_formulas::complementary_error_function(Value* x) {
  const rational& fit = m_is_float ? float_erfc : double_erfc;
  Value* size = at_most(absolute(x), fit.limit);
  Value* above = polynomial(size, fit.p);
  Value* ratio = b.CreateFDiv(above, polynomial(size, fit.q));
  // The exponential magnifies the rounding error of the square, so that error is added back.
  Value* square = b.CreateFMul(size, size);
  ratio = fma(b.CreateFNeg(lost_in_product(size, size, square)), ratio, ratio);
  const auto [rounded, rest] = reduce(b.CreateFNeg(square), ln2);
  Value* tail = scale(b.CreateFMul(exponential_series(rest, 1), ratio), rounded);
  return b.CreateSelect(b.CreateFCmpOLT(x, real(0)), b.CreateFSub(real(2), tail), tail);
}

Value* maths_formulas::is_small_angle(Value* x) {
  return b.CreateFCmpOLT(absolute(x), real(m_is_float ? 0x1p13 : 0x1p30));
}

/// With x = n pi + r, sin x = +-sin r; the cosine takes n half-way between integers.
Value* maths_formulas::sine(Value* x, bool cosine) {
  // Each list is pi, split into terms.
  constexpr double float_pieces[] = {0x1.921fb6p1, -0x1.777a5cp-24, -0x1.ee59dap-49};
  constexpr double double_pieces[] = {0x1.921fb54442d18p1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
  Value* size = absolute(x);
  Value* rounded = cosine ? b.CreateFAdd(fma(size, real(std::numbers::inv_pi), real(0.5)), rounder())
                          : fma(size, real(std::numbers::inv_pi), rounder());
  Value* n = b.CreateFSub(rounded, rounder());
  if (cosine) n = b.CreateFSub(n, real(0.5));
  Value* rest = size;
  for (const double piece : m_is_float ? float_pieces : double_pieces) rest = fma(n, real(-piece), rest);
  Value* square = b.CreateFMul(rest, rest);
  Value* tail =
      series(square, m_is_float ? 6 : 10, [](int k) { return (k % 2 == 0 ? -1 : 1) * inverse_factorial(2 * k + 3); });
  Value* result = fma(b.CreateFMul(rest, square), tail, rest);
  Value* sign = b.CreateShl(bits(rounded), m_type->getScalarSizeInBits() - 1);
  if (!cosine) sign = b.CreateXor(sign, b.CreateAnd(bits(x), bits(real(-0.0))));
  return from_bits(b.CreateXor(bits(result), sign));
}

Value* maths_formulas::is_positive_normal(Value* x) {
  const std::int64_t least = std::int64_t{1} << fraction_bits();
  return b.CreateICmpULT(b.CreateSub(bits(x), integer(least)), integer(least * 2 * bias()));
}

/// x as 2^n (1 + f). With s = f / (2 + f), log(1 + f) = 2 atanh s.
std::array<Value*, 3> maths_formulas::split_for_logarithm(Value* x) {
  Value* offset = b.CreateSub(bits(x), bits(real(std::numbers::sqrt2 / 2)));
  Value* whole = b.CreateAnd(offset, integer(-(std::int64_t{1} << fraction_bits())));
  Value* f = b.CreateFSub(from_bits(b.CreateSub(bits(x), whole)), real(1));
  Value* s = b.CreateFDiv(f, b.CreateFAdd(f, real(2)));
  if (m_is_float) return {b.CreateSIToFP(b.CreateAShr(offset, fraction_bits()), m_type), f, s};
  // AVX2 can neither convert 64-bit integers nor shift them with their sign.
  Value* biased = b.CreateLShr(b.CreateAdd(offset, bits(real(1))), fraction_bits());
  return {b.CreateFSub(from_bits(b.CreateOr(biased, bits(real(0x1p52)))), real(0x1p52 + bias())), f, s};
}

Value* maths_formulas::logarithm(Value* x, bool base_two) {
  const auto [n, f, s] = split_for_logarithm(x);
  Value* square = b.CreateFMul(s, s);
  Value* tail = series(square, m_is_float ? 4 : 9, [](int k) { return 2.0 / (2 * k + 3); });
  Value* fraction = fma(s, fma(square, tail, b.CreateFNeg(f)), f); // 2 s = f - s f
  return base_two ? fma(fraction, real(std::numbers::log2e), n) : fma(n, real(std::numbers::ln2), fraction);
}

/// atanh(f / (2 + f)), where s is that quotient, rounded.
maths_formulas::split maths_formulas::inverse_tanh(Value* f, Value* s) {
  // s is short of f / (2 + f) by (f - 2 s - s f) / (2 + f), and atanh's slope makes that divisor 2 (1 + s).
  Value* residue = fma(b.CreateFNeg(s), f, fma(s, real(-2), f));
  Value* square = b.CreateFMul(s, s);
  Value* cube = b.CreateFMul(s, square);
  Value* slope = fma(b.CreateFSub(square, s), real(0.5), real(0.5));
  if (m_is_float)
    return {s, fma(residue, slope, b.CreateFMul(cube, series(square, 5, [](int k) { return 1.0 / (2 * k + 3); })))};

  // A double's exponents are eight times as large, so s^3 / 3 needs its low part too.
  const split third = constant(1.0L / 3);
  Value* cube_low = fma(s, lost_in_product(s, s, square), lost_in_product(s, square, cube));
  Value* term = b.CreateFMul(cube, third.high);
  Value* low = fma(cube_low, third.high, fma(cube, third.low, lost_in_product(cube, third.high, term)));
  Value* high = b.CreateFAdd(s, term);
  low = fma(residue, fma(cube, real(-0.5), slope), b.CreateFAdd(low, lost_in_sum(s, term, high)));
  return {high, fma(b.CreateFMul(cube, square), series(square, 10, [](int k) { return 1.0 / (2 * k + 5); }), low)};
}

/// Only the last sum has a significant rounding error, so a power that a double can hold, such as 10^15, is exact.
Value* maths_formulas::precise_exp2(Value* rest) {
  const auto [high, low] = constant(ln2);
  Value* head = fma(rest, high, real(1));
  Value* lost = fma(rest, high, b.CreateFSub(real(1), head));
  Value* tail = series(rest, 12, [](int k) { return exponential_term(k + 2, ln2); });
  return b.CreateFAdd(head, fma(rest, fma(rest, tail, low), lost));
}

/// 2^(y log2 x). The exponent's error is magnified, so it is carried as the sum of a high part and a low one.
Value* maths_formulas::power(Value* x, Value* y) {
  const auto [n, f, s] = split_for_logarithm(x);
  const split half_log = inverse_tanh(f, s);
  const split factor = constant(2 / ln2);
  Value* fraction = b.CreateFMul(half_log.high, factor.high);
  Value* high = b.CreateFAdd(n, fraction);
  Value* low = lost_in_sum(n, fraction, high);
  low = b.CreateFAdd(low, lost_in_product(half_log.high, factor.high, fraction));
  low = fma(half_log.low, factor.high, fma(half_log.high, factor.low, low));

  Value* exponent = b.CreateFMul(y, high);
  Value* correction = fma(y, low, lost_in_product(y, high, exponent));
  Value* whole = b.CreateFAdd(exponent, correction);
  Value* limit = real(bias() + fraction_bits() + 3);
  Value* beyond = b.CreateFCmpOGT(absolute(whole), limit);
  Value* rounded = b.CreateFAdd(b.CreateSelect(beyond, b.CreateCopySign(limit, whole), whole), rounder());
  Value* rest = b.CreateFAdd(b.CreateFSub(exponent, b.CreateFSub(rounded, rounder())), correction);
  rest = b.CreateSelect(beyond, real(0), rest);
  return scale(m_is_float ? exponential_series(rest, ln2) : precise_exp2(rest), rounded);
}

} // namespace falx::lowering::host
