#pragma once

// Inline code for the commonest maths functions. It is faster than calling SLEEF, because a call spills every vector
// register, and SLEEF spends most of its time on more accuracy than SYCL requires and on unusual arguments.
//
// The formulas use only operations that IEEE 754 defines exactly, with no fast-math flags, so they give the same bits
// for a scalar and for each lane of a vector, on any processor. They assume FMA instructions and rounding to nearest.
// No formula branches, traps or makes poison, but its result is meaningless outside the range that it states.
// tests/device/maths_floats.cpp checks the bounds for floats on every input.

#include "lowering/host/common/builder.hpp"

namespace falx::lowering::host {

class maths_formulas {
public:
  /// For float, double or a vector of either. `approximate` is the `afn` flag.
  maths_formulas(builder& at, Type* type, bool approximate);

  // These take any x.
  /// e^(rate x)
  Value* exponential(Value* x, long double rate);
  Value* hyperbolic_tangent(Value* x);
  Value* error_function(Value* x);
  Value* complementary_error_function(Value* x);

  Value* is_small_angle(Value* x);
  /// Valid where `is_small_angle(x)`.
  Value* sine(Value* x, bool cosine);

  Value* is_positive_normal(Value* x);
  /// Valid where `is_positive_normal(x)`.
  Value* logarithm(Value* x, bool base_two);
  /// Valid where `is_positive_normal(x)`, and y is below 2^60 in magnitude.
  Value* power(Value* x, Value* y);

  /// 2^n. The integer n is as wide as the result, and must be the exponent of a normal number.
  Value* power_of_two(Value* n) { return from_bits(b.CreateShl(b.CreateAdd(n, integer(bias())), fraction_bits())); }
  Value* real(double value) const { return llvm::ConstantFP::get(m_type, value); }
  Value* integer(std::int64_t value) const { return llvm::ConstantInt::getSigned(m_integers, value); }
  Value* absolute(Value* x) { return b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x); }
  int bias() const { return m_is_float ? 127 : 1023; }

private:
  /// A number as the sum of a rounded part and a far smaller one.
  struct split {
    Value* high;
    Value* low;
  };
  /// x = n step + rest, where `rounded` is n plus the rounder.
  struct reduced {
    Value* rounded;
    Value* rest;
  };

  Value* bits(Value* x) { return b.CreateBitCast(x, m_integers); }
  Value* from_bits(Value* x) { return b.CreateBitCast(x, m_type); }
  Value* fma(Value* x, Value* y, Value* z) { return b.CreateFMA(x, y, z); }
  Value* lost_in_product(Value* x, Value* y, Value* product) { return fma(x, y, b.CreateFNeg(product)); }
  /// The rounding error of `sum`. x must be zero, or at least as large as y.
  Value* lost_in_sum(Value* x, Value* y, Value* sum) { return b.CreateFAdd(b.CreateFSub(x, sum), y); }
  /// Clamps x from above, and propagates a NaN.
  Value* at_most(Value* x, double limit) { return b.CreateSelect(b.CreateFCmpOGT(x, real(limit)), real(limit), x); }
  int fraction_bits() const { return m_is_float ? 23 : 52; }
  /// A constant that, when added to a number, leaves the nearest integer in the sum's low bits.
  Value* rounder() const;
  split constant(long double value) const;
  /// The sum of coefficient(k) x^k for k below `terms`.
  Value* series(Value* x, int terms, llvm::function_ref<double(int)> coefficient);
  Value* polynomial(Value* x, llvm::ArrayRef<double> coefficients);

  reduced reduce(Value* x, long double step);
  Value* exponential_series(Value* rest, long double rate);
  Value* scale(Value* x, Value* rounded);
  std::array<Value*, 3> split_for_logarithm(Value* x);
  split inverse_tanh(Value* f, Value* s);
  Value* precise_exp2(Value* rest);

  builder& b;
  Type* m_type;
  bool m_is_float;
  bool m_approximate;
  Type* m_integers;
};

} // namespace falx::lowering::host
