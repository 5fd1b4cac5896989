// Vectorises atomic updates. Lanes that update the same address combine their operands first.

#include "lowering/host/common/atomics.hpp"
#include "lowering/host/common/body.hpp"
#include "lowering/host/vector/addresses.hpp"
#include "lowering/host/vector/memory.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace falx::lowering::host {
namespace {

using llvm::AtomicRMWInst;
using llvm::RecurKind;

RecurKind combination_of(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return RecurKind::Add;
  case AtomicRMWInst::And: return RecurKind::And;
  case AtomicRMWInst::Or: return RecurKind::Or;
  case AtomicRMWInst::Xor: return RecurKind::Xor;
  case AtomicRMWInst::Max: return RecurKind::SMax;
  case AtomicRMWInst::Min: return RecurKind::SMin;
  case AtomicRMWInst::UMax: return RecurKind::UMax;
  case AtomicRMWInst::UMin: return RecurKind::UMin;
  case AtomicRMWInst::FAdd:
  case AtomicRMWInst::FSub: return RecurKind::FAdd;
  case AtomicRMWInst::FMax: return RecurKind::FMax;
  case AtomicRMWInst::FMin: return RecurKind::FMin;
  default: return RecurKind::None;
  }
}

Value* shift_up(gang& g, Value* lanes, Value* filler, unsigned distance) {
  llvm::SmallVector<int, 32> sources;
  for (unsigned lane = 0; lane < g.width; ++lane)
    sources.push_back(static_cast<int>(lane < distance ? g.width : lane - distance));
  return g.CreateShuffleVector(lanes, filler, sources);
}

/// A floating-point minimum or maximum ignores NaN, unless -ffinite-math-only lets the code generator assume there is
/// none.
Value* identity_of(const AtomicRMWInst& update, RecurKind kind) {
  Type* type = update.getType();
  if (type->isIntegerTy()) return llvm::getRecurrenceIdentity(kind, type, {});
  return update.getFunction()->getFnAttribute("no-nans-fp-math").getValueAsBool()
             ? llvm::ConstantFP::getInfinity(type, /*Negative=*/kind == RecurKind::FMax)
             : llvm::ConstantFP::getQNaN(type);
}

builder::values combined(gang& g, AtomicRMWInst& update, RecurKind kind) {
  const AtomicRMWInst::BinOp operation = update.getOperation();
  const AtomicRMWInst::BinOp combine = operation == AtomicRMWInst::Sub ? AtomicRMWInst::Add : operation;
  Value* identity = g.splat(identity_of(update, kind));
  Value* operands = g.CreateSelect(g.mask, g.lanes(update.getValOperand()), identity);
  const auto apply = [&](Value* total) {
    auto* once = llvm::cast<AtomicRMWInst>(update.clone());
    once->setOperand(0, g.first(update.getPointerOperand()));
    once->setOperand(1, total);
    return g.Insert(once);
  };
  if (update.use_empty()) {
    apply(llvm::createSimpleReduction(g, operands, kind));
    return {};
  }
  for (unsigned distance = 1; distance < g.width; distance *= 2)
    operands = llvm::buildAtomicRMWValue(combine, g, operands, shift_up(g, operands, identity, distance));
  Value* before = g.splat(apply(g.CreateExtractElement(operands, g.width - 1)));
  return {llvm::buildAtomicRMWValue(operation, g, before, shift_up(g, operands, identity, 1))};
}

/// Emits a compare-and-swap loop that adds the lanes' operands to the value in memory one by one. Summing the operands
/// first could round or overflow in a way that no order of the updates does.
builder::values summed_in_order(gang& g, AtomicRMWInst& update) {
  Type* type = update.getType();
  Type* bits = g.getIntNTy(type->getPrimitiveSizeInBits());
  Value* address = g.first(update.getPointerOperand());
  Value* terms = g.lanes(update.getValOperand());
  if (update.getOperation() == AtomicRMWInst::FSub) terms = g.CreateFNeg(terms);
  terms = g.CreateSelect(g.mask, terms, llvm::ConstantFP::getNegativeZero(terms->getType()));

  Value* before = nullptr;
  g.repeat([&] {
    llvm::LoadInst* seen = g.CreateAlignedLoad(bits, address, update.getAlign());
    seen->setAtomic(llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
    Value* total = g.CreateBitCast(seen, type);
    before = llvm::PoisonValue::get(terms->getType());
    for (unsigned lane = 0; lane < g.width; ++lane) {
      before = g.CreateInsertElement(before, total, lane);
      total = g.CreateFAdd(total, g.CreateExtractElement(terms, lane));
    }
    Value* swap = g.CreateAtomicCmpXchg(address, seen, g.CreateBitCast(total, bits), update.getAlign(),
                                        update.getOrdering(), llvm::AtomicOrdering::Monotonic, update.getSyncScopeID());
    return g.CreateNot(g.CreateExtractValue(swap, 1));
  });
  return update.use_empty() ? builder::values{} : builder::values{before};
}

/// Runs the update for each lane of a full gang, with no loop.
builder::values unrolled(gang& g, AtomicRMWInst& update) {
  Value* operand = update.getValOperand();
  Value* before = llvm::PoisonValue::get(g.wide(update.getType()));
  for (unsigned lane = 0; lane < g.width; ++lane) {
    Instruction* copy = update.clone();
    copy->setOperand(0, address_in_lane(g, update.getPointerOperand(), lane));
    copy->setOperand(1, g.CreateExtractElement(g.lanes(operand), lane));
    before = g.CreateInsertElement(before, g.Insert(copy), lane);
  }
  return update.use_empty() ? builder::values{} : builder::values{before};
}

} // namespace

builder::values widen_atomic(gang& g, AtomicRMWInst& update) {
  Value* address = update.getPointerOperand();
  const shape address_shape = g.known.of(address);
  const RecurKind kind = combination_of(update.getOperation());
  const auto in_turn = [&] {
    builder::values results = g.replicate(update);
    return update.use_empty() ? builder::values{} : results;
  };
  // A locked update costs so much more than the loop around it that only plain ones are unrolled.
  if (!address_shape.linear && !update.getType()->isVectorTy() && may_become_plain(update, g.settings) &&
      is_enabled(g.settings, "unroll-lanes"))
    return g.choose(g.is_full(), [&] { return unrolled(g, update); }, in_turn);
  if (!address_shape.linear || kind == RecurKind::None || !is_enabled(g.settings, "combine-atomics") ||
      update.getType()->isVectorTy() || update.getType()->is16bitFPTy() ||
      !is_vector_element(update.getType(), g.layout))
    return in_turn();
  const auto at_once = [&] { return kind == RecurKind::FAdd ? summed_in_order(g, update) : combined(g, update, kind); };
  if (address_shape.stride == 0) return g.choose(guess_about(g, address), at_once, in_turn);

  const auto bytes = static_cast<std::int64_t>(g.layout.getTypeStoreSize(update.getType()));
  if (address_shape.stride != bytes || !may_become_plain(update, g.settings)) return in_turn();
  access place{.address = address, .fields = {{update.getType(), 0}}, .alignment = update.getAlign()};
  return g.choose(
      guess_about(g, address),
      [&] {
        builder::values before = emit_load(g, place);
        emit_store(g, place,
                   llvm::buildAtomicRMWValue(update.getOperation(), g, before[0], g.lanes(update.getValOperand())));
        return update.use_empty() ? builder::values{} : before;
      },
      in_turn);
}

} // namespace falx::lowering::host
