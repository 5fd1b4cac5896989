// Lanes that update one address combine their operands first.

#include "lowering/host/scopes.hpp"
#include "lowering/host/vector/gang.hpp"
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

builder::values combined(gang& g, AtomicRMWInst& update, RecurKind kind) {
  const AtomicRMWInst::BinOp operation = update.getOperation();
  const AtomicRMWInst::BinOp combine = operation == AtomicRMWInst::Sub    ? AtomicRMWInst::Add
                                       : operation == AtomicRMWInst::FSub ? AtomicRMWInst::FAdd
                                                                          : operation;
  Value* identity = g.splat(llvm::getRecurrenceIdentity(kind, update.getType(), {}));
  Value* operands = g.CreateSelect(g.mask, g.lanes(update.getValOperand()), identity);
  const auto apply = [&](Value* total) {
    auto* once = llvm::cast<AtomicRMWInst>(update.clone());
    once->setOperand(0, g.first(update.getPointerOperand()));
    once->setOperand(1, total);
    return g.Insert(once);
  };
  if (update.use_empty()) {
    const llvm::IRBuilderBase::FastMathFlagGuard guard(g);
    llvm::FastMathFlags any_order;
    any_order.setAllowReassoc();
    g.setFastMathFlags(any_order);
    apply(llvm::createSimpleReduction(g, operands, kind));
    return {};
  }
  for (unsigned distance = 1; distance < g.width; distance *= 2)
    operands = llvm::buildAtomicRMWValue(combine, g, operands, shift_up(g, operands, identity, distance));
  Value* before = g.splat(apply(g.CreateExtractElement(operands, g.width - 1)));
  return {llvm::buildAtomicRMWValue(operation, g, before, shift_up(g, operands, identity, 1))};
}

} // namespace

builder::values widen_atomic(gang& g, AtomicRMWInst& update) {
  Value* address = update.getPointerOperand();
  const shape form = g.known.of(address);
  const RecurKind kind = combination_of(update.getOperation());
  const auto in_turn = [&] {
    builder::values results = g.replicate(update);
    return update.use_empty() ? builder::values{} : results;
  };
  // Sums of halves would round too differently in another order.
  if (!form.linear || kind == RecurKind::None || update.getType()->isVectorTy() || update.getType()->is16bitFPTy())
    return in_turn();
  if (form.stride == 0) return g.choose(guess_about(g, address), [&] { return combined(g, update, kind); }, in_turn);

  const auto bytes = static_cast<std::int64_t>(g.layout.getTypeStoreSize(update.getType()));
  if (form.stride != bytes || !is_within_thread(update)) return in_turn();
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
