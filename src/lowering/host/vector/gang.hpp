#pragma once

// The IR builder for vector code, and the functions that widen each kind of instruction.

#include "lowering/host/common/processor.hpp"
#include "lowering/host/vector/shapes.hpp"
#include "lowering/steps.hpp"

namespace falx::lowering::host {

/// One scalar within a vector or aggregate type. The vectoriser gives each its own vector of lanes.
struct leaf {
  Type* type;
  std::int64_t offset;
};

llvm::SmallVector<leaf, 4> leaves_of(Type* type, const llvm::DataLayout& layout);

/// What a value of the scalar code has become in the vector code.
struct gang_value {
  Value* first = nullptr; ///< For a linear shape: the first lane's value.
  Value* holds = nullptr; ///< For a guessed shape: the test of the guess. Null is true.
  builder::values parts;  ///< For any but an exact shape: a vector of the lanes for each leaf.
};

/// Counts the slow accesses and calls in vector code, for remarks.
struct gang_costs {
  unsigned gathers = 0;
  unsigned lane_by_lane = 0;
};

/// An inactive lane of a value may hold anything, even poison. No lane of a mask is poison.
class gang : public builder {
public:
  gang(Function& body, const shapes& analysed, const processor& compiled_for, const options& flags)
      : builder(body.getContext()), known(analysed), target(compiled_for), settings(flags),
        layout(body.getDataLayout()), width(analysed.sources().width) {}

  const shapes& known;
  const processor& target;
  const options& settings;
  const llvm::DataLayout& layout;
  const unsigned width;
  Value* mask = nullptr;       ///< The active lanes. Wherever code has an effect, there is at least one.
  Value* entry_mask = nullptr; ///< The lanes that hold a work-item.
  bool may_be_empty = false;   ///< The block is speculated, so it may run with no active lane.
  gang_costs costs;

  gang_value& operator[](const Value* original) { return m_values[original]; }
  Value* first(Value* original) const;
  Value* holds(const Value* original) const { return m_values.lookup(original).holds; }
  values parts(Value* original);
  /// The vector of lanes for a value of scalar type.
  Value* lanes(Value* original) { return parts(original).front(); }
  /// The scalar if it is uniform, else its lanes.
  Value* uniform_or_lanes(Value* original) { return known.of(original).uniform() ? first(original) : lanes(original); }

  llvm::VectorType* wide(Type* element) const { return llvm::FixedVectorType::get(element, width); }
  Value* splat(Value* scalar) { return CreateVectorSplat(width, scalar); }
  /// 0, stride, 2 * stride, ...
  llvm::Constant* steps(Type* element, std::int64_t stride) const;
  /// The lanes of an integer that starts at `first`.
  Value* stepping(Value* first, std::int64_t stride) {
    return CreateAdd(splat(first), steps(first->getType(), stride));
  }
  /// The conjunction of two tests. The second may be poison if the first fails, and null stands for true.
  Value* both(Value* a, Value* b) { return a == nullptr ? b : b == nullptr ? a : CreateLogicalAnd(a, b); }

  Value* bits(Value* lanes_mask) { return CreateBitCast(lanes_mask, getIntNTy(width)); }
  Value* any(Value* lanes_mask) { return CreateIsNotNull(bits(lanes_mask)); }
  Value* all(Value* lanes_mask) { return CreateIsNull(CreateNot(bits(lanes_mask))); }
  /// The active lanes in which the condition holds.
  Value* where(Value* condition) { return mask == all_lanes() ? condition : CreateLogicalAnd(mask, condition); }
  /// Whether the condition holds in all active lanes. Lanes are frozen first, so that poison in one cannot affect the
  /// rest.
  Value* in_all_active(Value* condition) { return CreateNot(any(where(CreateNot(CreateFreeze(condition))))); }
  /// Whether every lane is active. It is null if that is known.
  Value* is_full() { return mask == all_lanes() ? nullptr : all(mask); }
  Value* all_lanes() { return llvm::ConstantInt::getTrue(wide(getInt1Ty())); }

  /// An index into a vector of lanes that is in range even if `lane` is poison. LLVM may hoist an extractelement to
  /// where no lane is active, and then turn it into a load that trusts the index.
  Value* safe_index(Value* lane) { return CreateAnd(CreateFreeze(lane), width - 1); }

  /// Scratch memory that inactive lanes may read and write.
  static constexpr std::int64_t spare_bytes = 64;
  Value* spare_memory() { return m_spare != nullptr ? m_spare : m_spare = memory(spare_bytes, "spare"); }

  /// Emits a scalar copy of the instruction, on the first lane's values.
  Instruction* copy_for_first(const Instruction& original);
  /// Joins vectors so that each lane's elements lie side by side. `deinterleave` takes one of them out again.
  Value* interleave(llvm::ArrayRef<Value*> vectors);
  Value* deinterleave(Value* interleaved, unsigned index);

  /// Emits a loop that runs scalar code for each active lane. The code gets the lane's elements of `inputs`, and
  /// returns its elements of the results.
  values each_lane(llvm::ArrayRef<Value*> inputs, llvm::function_ref<values(llvm::ArrayRef<Value*>)> code);
  /// Runs the original instruction for each active lane in turn.
  values replicate(Instruction& original);

private:
  values split(Value* whole);
  Value* assemble(Type* type, llvm::ArrayRef<Value*>& scalars);

  llvm::DenseMap<const Value*, gang_value> m_values;
  Value* m_spare = nullptr;
};

// Each of these emits the vector code for an instruction, and returns the parts of its result. None lets an inactive
// lane trap or touch memory. Each falls back on `gang::replicate` for a type or an operation that it does not know.

builder::values widen_arithmetic(gang& g, Instruction& original);
builder::values widen_call(gang& g, llvm::CallInst& call);

/// The lanes' updates take effect as if one after another, from the first lane. Updates of the same address become one:
/// integers, minima and maxima are combined first, while floating-point sums are added in order, because they round.
builder::values widen_atomic(gang& g, llvm::AtomicRMWInst& update);

/// Divides through `double` where the active lanes' operands have at most 32 bits, which is exact and cannot trap.
Value* widen_division(gang& g, llvm::BinaryOperator& division);

/// Emits a shuffle or a ballot: as a scalar if it is uniform, and otherwise as parts. The gang must be the whole
/// sub-group.
void emit_exchange(gang& g, llvm::CallInst& call);
/// Emits the first lane's value, and the test of any guess, for a linear instruction whose parts have been emitted.
/// That lane may be inactive, so its code must not trap, and keeps no flag that holds only for active lanes.
void emit_first_lane(gang& g, Instruction& original);

} // namespace falx::lowering::host
