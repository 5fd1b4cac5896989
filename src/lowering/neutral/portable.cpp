#include "lowering/neutral/portable.hpp"

#include "lowering/marks.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::lowering::neutral {
namespace {

namespace id = llvm::Intrinsic;

// clang-format off
/// PTX and SPIR-V both take these, on scalars and on vectors. A new entry needs a case in portable_intrinsics.ll.
constexpr id::ID portable_intrinsics[] = {
    // Hints.
    id::assume, id::expect, id::expect_with_probability, id::experimental_noalias_scope_decl, id::invariant_end,
    id::invariant_start, id::launder_invariant_group, id::lifetime_end, id::lifetime_start, id::prefetch,
    id::strip_invariant_group,
    // Memory and control.
    id::debugtrap, id::memcpy, id::memcpy_inline, id::memmove, id::memset, id::memset_inline, id::ptrmask, id::trap,
    // Integers.
    id::abs, id::bitreverse, id::bswap, id::ctlz, id::ctpop, id::cttz, id::fshl, id::fshr, id::sadd_sat,
    id::sadd_with_overflow, id::scmp, id::smax, id::smin, id::smul_with_overflow, id::ssub_sat, id::ssub_with_overflow,
    id::uadd_sat, id::uadd_with_overflow, id::ucmp, id::umax, id::umin, id::umul_with_overflow, id::usub_sat,
    id::usub_with_overflow,
    // Floating point.
    id::acos, id::arithmetic_fence, id::asin, id::atan, id::atan2, id::canonicalize, id::ceil, id::copysign, id::cos,
    id::cosh, id::exp, id::exp10, id::exp2, id::fabs, id::floor, id::fma, id::fmuladd, id::fptosi_sat, id::fptoui_sat,
    id::frexp, id::is_fpclass, id::ldexp, id::log, id::log10, id::log2, id::maximum, id::maximumnum, id::maxnum,
    id::minimum, id::minimumnum, id::minnum, id::modf, id::nearbyint, id::pow, id::powi, id::rint, id::round,
    id::roundeven, id::sin, id::sincos, id::sinh, id::sqrt, id::tan, id::tanh, id::trunc,
    // Across the elements of a vector.
    id::vector_reduce_add, id::vector_reduce_and, id::vector_reduce_fadd, id::vector_reduce_fmax,
    id::vector_reduce_fmin, id::vector_reduce_fmul, id::vector_reduce_mul, id::vector_reduce_or, id::vector_reduce_smax,
    id::vector_reduce_smin, id::vector_reduce_umax, id::vector_reduce_umin, id::vector_reduce_xor,
    // Clocks. OpenCL has none, so that target leaves the kernel out with a warning of its own.
    id::readcyclecounter, id::readsteadycounter};
// clang-format on

/// x86 numbers its segments and its 32-bit pointers from here.
constexpr unsigned first_x86_address_space = 256;

/// A listed intrinsic may still come with types that a back end has no code for.
bool has_portable_types(const llvm::IntrinsicInst& call) {
  const llvm::Type* result = call.getType();
  switch (call.getIntrinsicID()) {
  case id::canonicalize: return !result->getScalarType()->isBFloatTy();
  case id::fptosi_sat:
  case id::fptoui_sat: return result->getScalarSizeInBits() <= 64;
  case id::ldexp: return call.getArgOperand(1)->getType()->isIntOrIntVectorTy(32);
  case id::frexp:
  case id::modf:
  case id::sincos: return !call.getArgOperand(0)->getType()->isVectorTy();
  default: return true;
  }
}

std::string feature_of_call(const llvm::CallBase& call) {
  if (is_target_code(call)) return {};
  if (call.isInlineAsm()) return "inline assembly";
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call);
  if (intrinsic == nullptr ||
      (llvm::is_contained(portable_intrinsics, intrinsic->getIntrinsicID()) && has_portable_types(*intrinsic)))
    return {};
  const llvm::Function& callee = *call.getCalledFunction();
  return (callee.isTargetIntrinsic() ? "the processor intrinsic '" : "the built-in '") + callee.getName().str() + "'";
}

std::string feature_of_atomic(const llvm::Instruction& access) {
  llvm::Type* type = atomic_type(access);
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access);
  const llvm::Align alignment = update     ? update->getAlign()
                                : exchange ? exchange->getAlign()
                                           : llvm::getLoadStoreAlignment(&access);
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  if (bytes > 8) return "an atomic operation on more than 8 bytes";
  if (type->isVectorTy()) return "an atomic operation on a vector";
  return alignment.value() < bytes ? "an atomic operation on an object that is not aligned to its size" : "";
}

std::string feature_of_value(const llvm::Value& value) {
  const llvm::Type* type = value.getType();
  if (holds_long_double(type)) return "long double";
  if (type->isPtrOrPtrVectorTy() && type->getPointerAddressSpace() >= first_x86_address_space)
    return "one of x86's address spaces";
  return {};
}

} // namespace

bool holds_long_double(const llvm::Type* type) {
  return type->isX86_FP80Ty() || type->isFP128Ty() || llvm::any_of(type->subtypes(), holds_long_double);
}

bool is_target_code(const llvm::CallBase& call) {
  if (call.isInlineAsm()) return call.hasFnAttr(marks::target_assembly);
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isTargetIntrinsic()) return false;
  const std::string_view prefix = callee->getName().split('.').second.split('.').first;
  return llvm::any_of(targets::all(),
                      [&](const targets::descriptor& target) { return target.dialect.intrinsic_prefix == prefix; });
}

std::string host_only_feature(const llvm::Instruction& instruction) {
  std::string feature = feature_of_value(instruction);
  for (const llvm::Value* operand : instruction.operand_values())
    if (feature.empty()) feature = feature_of_value(*operand);
  if (!feature.empty()) return feature;
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) return feature_of_call(*call);
  if (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction)) return feature_of_atomic(instruction);
  return llvm::isa<llvm::VAArgInst>(instruction) ? "a va_list" : "";
}

std::string fault_of_intrinsic(const llvm::Function& intrinsic) {
  const id::ID which = intrinsic.getIntrinsicID();
  if (id::isConstrainedFPIntrinsic(which) ||
      llvm::is_contained({id::set_rounding, id::set_fpenv, id::set_fpmode, id::reset_fpenv, id::reset_fpmode}, which))
    return "changes the rounding mode, but kernels always round to nearest; use vec::convert for other roundings";
  if (intrinsic.getName().starts_with("llvm.eh."))
    return "jumps out of a function with '" + intrinsic.getName().str() + "', which devices cannot do; return instead";
  return {};
}

} // namespace falx::lowering::neutral
