#include "lowering/host/vector/strides.hpp"

#include "lowering/host/vector/memory.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace falx::lowering::host {
namespace {

using namespace llvm::PatternMatch;
using llvm::APInt;

constexpr unsigned search_depth = 8;
/// Larger strides gain nothing, and would let products of strides overflow.
constexpr std::int64_t largest_stride = std::int64_t{1} << 24;

bool is_small(std::int64_t stride) { return stride > -largest_stride && stride < largest_stride; }

unsigned bits_of(const Value* value) {
  return value->getType()->isPointerTy() ? 64 : value->getType()->getScalarSizeInBits();
}

bool can_step(const Value* value) {
  return value->getType()->isIntOrPtrTy() && bits_of(value) >= 8 && bits_of(value) <= 64;
}

bool is_sum(const Value* value) { return match(value, m_AddLike(m_Value(), m_Value())); }

/// The constant that a `mul` or `shl` multiplies by.
std::optional<std::int64_t> factor_of(const Value* value) {
  const APInt* constant = nullptr;
  if (match(value, m_Mul(m_Value(), m_APInt(constant))) && is_small(constant->getSExtValue()))
    return constant->getSExtValue();
  if (match(value, m_Shl(m_Value(), m_APInt(constant))) && constant->ult(std::min(24U, bits_of(value) - 1)))
    return std::int64_t{1} << constant->getZExtValue();
  return std::nullopt;
}

/// How many low bits of the first lane's value are known to be zero. `path` holds the values that are being visited,
/// which are optimistically taken to be all zeros.
unsigned zero_bits(const Value* value, const shapes& known, llvm::SmallVector<const Value*, search_depth> path = {}) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) return constant->getValue().countr_zero();
  if (instruction == nullptr) return known.sources().zero_bits.lookup(value);
  // The first lane of such a phi is whatever its vector holds there, and need not come from any incoming value.
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value); phi != nullptr && known.is_observed(*phi)) return 0;
  if (llvm::is_contained(path, value)) return bits_of(value);
  if (path.size() == search_depth || !can_step(value) || value->getType()->isPointerTy()) return 0;
  path.push_back(value);
  const auto of_operand = [&](unsigned index) { return zero_bits(instruction->getOperand(index), known, path); };
  if (is_sum(value) || llvm::isa<llvm::PHINode, llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(value) ||
      instruction->getOpcode() == Instruction::Sub) {
    unsigned least = bits_of(value);
    for (unsigned index = 0; index < instruction->getNumOperands() && least != 0; ++index)
      least = std::min(least, of_operand(index));
    return least;
  }
  if (instruction->getOpcode() == Instruction::Mul) return std::min(bits_of(value), of_operand(0) + of_operand(1));
  if (instruction->getOpcode() == Instruction::And) return std::max(of_operand(0), of_operand(1));
  if (const auto factor = factor_of(value))
    return std::min(bits_of(value), of_operand(0) + llvm::countr_zero(static_cast<std::uint64_t>(*factor)));
  if (!known.of(value).uniform()) return 0;
  return llvm::computeKnownBits(value, instruction->getDataLayout()).countMinTrailingZeros();
}

/// The number of bits in the difference between the first lane's value and the last's.
unsigned span_bits(const Value* value, const shapes& known) {
  return llvm::bit_width(static_cast<std::uint64_t>(std::abs(known.of(value).stride)) * (known.sources().width - 1));
}

/// Whether the lanes differ in their low `span_bits` alone.
bool is_aligned(const Value* value, const shapes& known) {
  const unsigned span = span_bits(value, known);
  return known.of(value).stride >= 0 && span < bits_of(value) && zero_bits(value, known) >= span;
}

/// Whether this is an id whose range is too small to wrap in its type. The first lane always has a valid id.
bool is_small_id(const Value* value) {
  const auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(value);
  const auto* id = llvm::dyn_cast<llvm::Argument>(narrowed != nullptr ? narrowed->getOperand(0) : value);
  const auto range = id != nullptr ? id->getRange() : std::nullopt;
  return range && range->getActiveBits() < bits_of(value);
}

/// Whether some load or store has this value, and nothing else, as the index of its element.
bool is_whole_index(const Value& value) {
  return llvm::any_of(value.users(), [](const llvm::User* user) {
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(user)) return is_whole_index(*user);
    const auto accesses = [&](const llvm::User* each) { return llvm::getLoadStorePointerOperand(each) == user; };
    return llvm::isa<llvm::GetElementPtrInst>(user) && llvm::any_of(user->users(), accesses);
  });
}

class rule_finder {
public:
  rule_finder(const Instruction& instruction, const shapes& known) : m_instruction(instruction), m_known(known) {}

  stride_rule find() const {
    if (llvm::isa<llvm::ICmpInst>(m_instruction)) return comparison();
    if (!can_step(&m_instruction)) return {};
    if (llvm::isa<llvm::SelectInst>(m_instruction)) return selection();
    if (!llvm::all_of(m_instruction.operands(), [&](const Value* each) { return m_known.of(each).linear; })) return {};
    if (is_sum(&m_instruction)) return plain(stride(0) + stride(1));
    if (const auto factor = factor_of(&m_instruction)) return plain(stride(0) * *factor);
    switch (m_instruction.getOpcode()) {
    case Instruction::Sub: return plain(stride(0) - stride(1));
    case Instruction::Mul: return product();
    case Instruction::Shl: return stride(0) == 0 && stride(1) == 0 ? plain(0) : stride_rule{};
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::PtrToInt:
    case Instruction::AddrSpaceCast: return plain(stride(0));
    case Instruction::IntToPtr: return bits_of(operand(0)) == 64 ? plain(stride(0)) : stride_rule{};
    case Instruction::GetElementPtr: return address();
    case Instruction::SExt:
    case Instruction::ZExt: return extension();
    case Instruction::LShr:
    case Instruction::AShr: return shift();
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem: return division();
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor: return bitwise();
    case Instruction::Load: return load();
    default: return clamp();
    }
  }

private:
  Value* operand(unsigned index) const { return m_instruction.getOperand(index); }
  std::int64_t stride(unsigned index) const { return m_known.of(operand(index)).stride; }
  unsigned span(unsigned index) const { return span_bits(operand(index), m_known); }

  stride_rule plain(std::int64_t result_stride) const {
    result_stride = llvm::SignExtend64(result_stride, std::max(8U, bits_of(&m_instruction)));
    if (!is_small(result_stride)) return {};
    const auto is_guessed = [&](const Value* each) { return m_known.of(each).guessed; };
    return {{.stride = result_stride, .guessed = llvm::any_of(m_instruction.operands(), is_guessed)}};
  }

  stride_rule tested(std::int64_t result_stride, stride_test test, bool is_signed = false, unsigned stepped = 0) const {
    if (test < stride_test::extension && span(stepped) >= bits_of(operand(stepped))) return {};
    return {{.stride = result_stride, .guessed = true}, test, stepped, is_signed};
  }

  /// A run-time stride, such as BLAS's `incx`, is usually 1. The length of a row is not, but then the product is only
  /// a part of the index.
  stride_rule product() const {
    const unsigned stepped = stride(0) != 0 ? 0 : 1;
    if (stride(stepped) == 0) return plain(0);
    if (stride(1 - stepped) != 0 || !is_whole_index(m_instruction)) return {};
    return tested(stride(stepped), stride_test::unit_factor, false, stepped);
  }

  stride_rule address() const {
    llvm::SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    if (!llvm::cast<llvm::GEPOperator>(m_instruction)
             .collectOffset(m_instruction.getDataLayout(), 64, indices, constant))
      return {};
    std::int64_t total = stride(0);
    for (const auto& [index, scale] : indices) {
      const std::int64_t step = m_known.of(index).stride;
      if (step != 0 && (bits_of(index) != 64 || !is_small(scale.getSExtValue()))) return {};
      total += step * scale.getSExtValue();
    }
    return plain(total);
  }

  /// Only a load that is broadcast qualifies. Any other may run lane by lane, which leaves an inactive first lane
  /// unset.
  stride_rule load() const {
    const bool is_broadcast = stride(0) == 0 && llvm::cast<llvm::LoadInst>(m_instruction).isSimple() &&
                              is_vector_element(m_instruction.getType(), m_instruction.getDataLayout());
    return is_broadcast ? tested(0, stride_test::loaded) : stride_rule{};
  }

  stride_rule extension() const {
    if (!can_step(operand(0))) return {};
    const bool is_signed = llvm::isa<llvm::SExtInst>(m_instruction) || m_instruction.hasNonNeg();
    shape result;
    for (const extension_term& term : extension_terms(operand(0), is_signed, m_known)) {
      const shape own = m_known.of(term.value);
      if (!own.linear || span_bits(term.value, m_known) >= bits_of(term.value)) return {};
      result.stride += own.stride * term.factor;
      result.guessed |= own.guessed || !term.proved;
    }
    return is_small(result.stride) ? stride_rule{result, stride_test::extension, 0, is_signed} : stride_rule{};
  }

  stride_rule shift() const {
    if (stride(1) != 0) return {};
    if (stride(0) == 0) return plain(0);
    const bool is_signed = m_instruction.getOpcode() == Instruction::AShr;
    const APInt* count = nullptr;
    if (!match(operand(1), m_APInt(count))) return tested(0, stride_test::same_result, is_signed);
    if (count->uge(span(0)))
      return is_aligned(operand(0), m_known) ? plain(0) : tested(0, stride_test::same_result, is_signed);
    const std::int64_t divisor = std::int64_t{1} << count->getZExtValue();
    return stride(0) % divisor == 0 ? tested(stride(0) / divisor, stride_test::no_wrap, is_signed) : stride_rule{};
  }

  stride_rule division() const {
    const APInt* divisor = nullptr;
    if (stride(1) != 0 || (match(operand(1), m_APInt(divisor)) && divisor->getActiveBits() <= span(0))) return {};
    const unsigned opcode = m_instruction.getOpcode();
    const bool is_remainder = opcode == Instruction::URem || opcode == Instruction::SRem;
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    const std::int64_t result_stride = is_remainder ? stride(0) : 0;
    if (!is_signed && divisor != nullptr && divisor->countr_zero() >= span(0) && is_aligned(operand(0), m_known))
      return plain(result_stride);
    return tested(result_stride, stride_test::same_quotient, is_signed);
  }

  stride_rule bitwise() const {
    const unsigned stepped = stride(0) != 0 ? 0 : 1;
    if (stride(1 - stepped) != 0) return {};
    if (stride(stepped) == 0) return plain(0);
    const bool is_and = m_instruction.getOpcode() == Instruction::And;
    stride_test test = is_and ? stride_test::bits_kept : stride_test::bits_clear;
    const APInt* mask = nullptr;
    const bool is_constant = match(operand(1 - stepped), m_APInt(mask));
    if (is_constant) {
      const std::uint64_t differing =
          llvm::maskTrailingOnes<std::uint64_t>(span(stepped)) &
          llvm::maskTrailingZeros<std::uint64_t>(llvm::countr_zero(static_cast<std::uint64_t>(stride(stepped))));
      const std::uint64_t set = mask->getZExtValue() & differing;
      if (set == 0)
        test = stride_test::bits_clear;
      else if (set != differing || !is_and)
        return {};
    }
    const std::int64_t result_stride = is_and && test == stride_test::bits_clear ? 0 : stride(stepped);
    if (is_constant && is_aligned(operand(stepped), m_known)) return plain(result_stride);
    return tested(result_stride, test, false, stepped);
  }

  stride_rule clamp() const {
    if (match(&m_instruction, m_Intrinsic<llvm::Intrinsic::abs>()))
      return stride(0) > 0 ? tested(stride(0), stride_test::not_negative) : stride_rule{};
    const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&m_instruction);
    if (extreme == nullptr || (stride(0) != 0 && stride(1) != 0)) return {};
    const unsigned stepped = stride(0) != 0 ? 0 : 1;
    if (stride(stepped) == 0) return plain(0);
    return tested(stride(stepped), stride_test::unchanged, extreme->isSigned(), stepped);
  }

  stride_rule selection() const {
    const shape first = m_known.of(operand(1));
    const shape second = m_known.of(operand(2));
    if (m_known.of(operand(0)).uniform() && first.exact() && first == second) return plain(first.stride);
    // Where one arm runs backwards, it is usually the mirror image beyond an edge.
    const shape likely = first.stride > 0 || (first.stride < 0 && second.stride <= 0) ? first : second;
    if (likely.stride == 0 && !(first.linear && second.linear && (first.guessed || second.guessed))) return {};
    return tested(likely.stride, stride_test::selection);
  }

  /// `id < 32` is the same in all lanes of an aligned gang.
  stride_rule comparison() const {
    if (!can_step(operand(0)) || !m_known.of(operand(0)).exact() || !m_known.of(operand(1)).uniform() ||
        !is_aligned(operand(0), m_known))
      return {};
    const llvm::CmpInst::Predicate predicate = llvm::cast<llvm::ICmpInst>(m_instruction).getPredicate();
    const APInt* bound = nullptr;
    const bool agree = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate)
                           ? zero_bits(operand(1), m_known) >= span(0)
                           : llvm::ICmpInst::isRelational(predicate) && match(operand(1), m_APInt(bound)) &&
                                 bound->countr_one() >= span(0);
    return agree ? plain(0) : stride_rule{};
  }

  const Instruction& m_instruction;
  const shapes& m_known;
};

bool cannot_overflow(const Value* value, bool is_signed) {
  if (match(value, m_DisjointOr(m_Value(), m_Value()))) return true;
  const auto* operation = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(value);
  return operation != nullptr && (is_signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap());
}

void add_terms(llvm::SmallVector<extension_term>& terms, Value* value, std::int64_t factor, bool is_signed,
               const shapes& known, unsigned depth) {
  const bool steps = known.of(value).stride != 0;
  auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (steps && operation != nullptr && depth < search_depth && cannot_overflow(value, is_signed)) {
    const auto add = [&](unsigned index, std::int64_t by) {
      add_terms(terms, operation->getOperand(index), by, is_signed, known, depth + 1);
    };
    if (is_sum(value) || operation->getOpcode() == Instruction::Sub) {
      add(0, factor);
      return add(1, is_sum(value) ? factor : -factor);
    }
    const auto own = factor_of(value);
    if (own && (is_signed || *own > 0) && is_small(factor * *own)) return add(0, factor * *own);
  }
  terms.push_back({value, factor, !steps || is_small_id(value) || is_aligned(value, known)});
}

} // namespace

stride_rule stride_rule_of(const Instruction& instruction, const shapes& known) {
  return rule_finder(instruction, known).find();
}

llvm::SmallVector<extension_term> extension_terms(Value* operand, bool is_signed, const shapes& known) {
  llvm::SmallVector<extension_term> terms;
  add_terms(terms, operand, 1, is_signed, known, 0);
  return terms;
}

} // namespace falx::lowering::host
