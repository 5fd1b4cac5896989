#include "lowering/host/vector/addresses.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

namespace falx::lowering::host {
namespace {

constexpr unsigned repeated_steps = 5;
/// With these limits, an offset into a table stays below 2^30.
constexpr unsigned most_index_bits = 24;
constexpr unsigned largest_element = 64;

/// Whether the instruction has one operand that differs among the lanes, and is as cheap as part of an address.
bool is_address_step(gang& g, const Instruction& step) {
  const bool is_sum = step.getOpcode() == Instruction::Add || step.getOpcode() == Instruction::Or;
  return (is_sum || llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst>(step)) &&
         llvm::count_if(step.operands(), [&](const Value* each) { return !g.known.of(each).uniform(); }) == 1;
}

Value* in_lane(gang& g, Value* original, unsigned lane, unsigned steps_left) {
  if (g.known.of(original).uniform()) return g.first(original);
  auto* step = llvm::dyn_cast<Instruction>(original);
  if (step == nullptr || steps_left == 0 || !is_address_step(g, *step))
    return g.CreateExtractElement(g.lanes(original), lane);
  Instruction* copy = step->clone();
  for (llvm::Use& operand : copy->operands()) operand.set(in_lane(g, operand, lane, steps_left - 1));
  return g.Insert(copy);
}

} // namespace

Value* address_in_lane(gang& g, Value* address, unsigned lane) { return in_lane(g, address, lane, repeated_steps); }

bool picks_row(gang& g, const Value* address) {
  const auto* step = llvm::dyn_cast<Instruction>(address);
  for (unsigned count = 0; count < repeated_steps && step != nullptr && is_address_step(g, *step); ++count)
    step = llvm::dyn_cast<Instruction>(
        *llvm::find_if(step->operands(), [&](const Value* each) { return !g.known.of(each).uniform(); }));
  return step != nullptr && step->getOpcode() == Instruction::Mul;
}

std::optional<table_lookup> as_table_lookup(gang& g, Value* address) {
  auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
  llvm::SmallMapVector<Value*, llvm::APInt, 4> indices;
  llvm::APInt constant(64, 0);
  if (step == nullptr || !g.known.of(step->getPointerOperand()).uniform() ||
      !step->collectOffset(g.layout, 64, indices, constant) || indices.size() != 1)
    return std::nullopt;
  const auto& [index, scale] = indices.front();
  const llvm::KnownBits bits = llvm::computeKnownBits(index, g.layout);
  if (!bits.isNonNegative() || bits.countMaxActiveBits() > most_index_bits || scale.ugt(largest_element))
    return std::nullopt;
  Value* narrow = g.CreateZExtOrTrunc(g.lanes(index), g.wide(g.getInt32Ty()));
  return table_lookup{g.add_bytes(g.first(step->getPointerOperand()), constant.getSExtValue()),
                      g.CreateMul(narrow, g.splat(g.getInt(scale.trunc(32))))};
}

} // namespace falx::lowering::host
