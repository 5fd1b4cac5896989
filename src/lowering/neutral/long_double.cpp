// The standard library works out constants in long double, as in std::generate_canonical. LLVM folds only arithmetic of
// that type, and what it left would keep the kernel off every GPU.

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <array>
#include <bit>
#include <cmath>

namespace falx::lowering::neutral {

// The program may be built for another architecture than the compiler's. AArch64's long double has 128 bits, and glibc
// has functions of that format on x86-64 too. Not every version declares them to Clang.
#ifdef __x86_64__
using quadruple = __float128;
#else
using quadruple = long double;
#endif

#define FALX_FUNCTIONS(X) X(acos) X(asin) X(atan) X(cos) X(exp) X(exp2) X(log) X(log10) X(log2) X(sin) X(sqrt)

#define FALX_DECLARE(name) quadruple quadruple_##name(quadruple) asm(#name "f128");
FALX_FUNCTIONS(FALX_DECLARE)

namespace {

struct maths_function {
  llvm::StringLiteral name;
  long double (*extended)(long double);
  quadruple (*precise)(quadruple);
};
#define FALX_DESCRIBE(name) {#name, name##l, quadruple_##name},
constexpr maths_function functions[] = {FALX_FUNCTIONS(FALX_DESCRIBE)};

/// Applies one of the compiler's own functions, and rounds the result to the operand's format.
template <typename Real> llvm::APFloat evaluate(Real (*function)(Real), llvm::APFloat value) {
  using words = std::array<std::uint64_t, 2>;
  const llvm::fltSemantics& wanted = value.getSemantics();
  const llvm::fltSemantics& own =
      std::is_same_v<Real, quadruple> ? llvm::APFloat::IEEEquad() : llvm::APFloat::x87DoubleExtended();
  bool is_inexact = false;
  value.convert(own, llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  const llvm::APInt bits = value.bitcastToAPInt();
  const Real result = function(std::bit_cast<Real>(words{bits.getRawData()[0], bits.getRawData()[1]}));
  words stored{};
  std::memcpy(stored.data(), &result, bits.getBitWidth() / 8);
  value = llvm::APFloat(own, llvm::APInt(bits.getBitWidth(), stored));
  value.convert(wanted, llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  return value;
}

/// On x86-64, `fp128` is another type, which the standard library does not use.
bool is_long_double(const llvm::Instruction& value) {
  return value.getModule()->getTargetTriple().isX86() ? value.getType()->isX86_FP80Ty() : value.getType()->isFP128Ty();
}

llvm::Constant* fold(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (!is_long_double(call) || callee == nullptr || !callee->isDeclaration() || call.arg_size() != 1) return nullptr;
  const auto* operand = llvm::dyn_cast<llvm::ConstantFP>(call.getArgOperand(0));
  const bool is_precise = call.getType()->isFP128Ty();
  llvm::StringRef name = callee->getName();
  if (operand == nullptr || operand->getType() != call.getType() ||
      !name.consume_back(!name.consume_front("llvm.") ? "l"
                         : is_precise                 ? ".f128"
                                                      : ".f80"))
    return nullptr;
  const auto* known = llvm::find_if(functions, [&](const maths_function& each) { return each.name == name; });
  if (known == std::end(functions)) return nullptr;
  return llvm::ConstantFP::get(call.getContext(), is_precise ? evaluate(known->precise, operand->getValue())
                                                             : evaluate(known->extended, operand->getValue()));
}

/// Each round of such a loop may then fold too. LLVM ignores the request where the number of rounds is not constant,
/// or where the result would be very large.
void unroll_loops_with_long_double(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  llvm::SmallSetVector<llvm::Loop*, 4> found;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::Loop* loop = loops.getLoopFor(instruction.getParent()); loop && is_long_double(instruction))
      found.insert(loop);
  for (llvm::Loop* loop : found) llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.enable", 1);
}

} // namespace

bool fold_long_double(llvm::Function& function) {
  bool changed = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function))
    if (llvm::Constant* value = fold(*call)) {
      replace(*call, value);
      changed = true;
    }
  if (changed) unroll_loops_with_long_double(function);
  return changed;
}

} // namespace falx::lowering::neutral
