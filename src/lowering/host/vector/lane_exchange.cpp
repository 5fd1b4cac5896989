// A sub-group is one gang, so its shuffles and ballots stay in registers.

#include "lowering/builtins.hpp"
#include "lowering/host/vector/gang.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::lowering::host {
namespace {

Value* permute(gang& g, Value* source, Value* indices) {
  if (auto* constant = llvm::dyn_cast<llvm::ConstantDataVector>(indices))
    return g.CreateShuffleVector(source, llvm::PoisonValue::get(source->getType()), constant);
  if (source->getType()->getScalarSizeInBits() == 32) return g.target.permute_words(g, g.target, source, indices);
  Value* words = g.CreateBitCast(source, llvm::FixedVectorType::get(g.getInt32Ty(), 2 * g.width));
  builder::values halves;
  for (const unsigned half : {0, 1})
    halves.push_back(g.target.permute_words(g, g.target, g.deinterleave(words, half), indices));
  return g.CreateBitCast(g.interleave(halves), source->getType());
}

} // namespace

void emit_exchange(gang& g, llvm::CallInst& call) {
  Value* value = call.getArgOperand(0);
  gang_value result;
  if (builtin_called(call) == builtin::ballot) {
    result.first = g.CreateZExt(g.bits(g.where(g.CreateFreeze(g.lanes(value)))), call.getType());
  } else if (g.known.of(value).uniform()) {
    result.first = g.first(value);
  } else {
    Value* source = g.CreateFreeze(g.lanes(value));
    Value* lane = g.uniform_or_lanes(call.getArgOperand(1));
    lane = llvm::isa<llvm::Constant>(lane) ? g.CreateAnd(lane, g.width - 1) : g.safe_index(lane);
    if (lane->getType()->isVectorTy())
      result.parts = {permute(g, source, lane)};
    else
      result.first = g.CreateExtractElement(source, lane);
  }
  // The analysis may have marked the call as varying before the shapes of its operands were final.
  if (result.parts.empty() && !g.known.of(&call).uniform()) result.parts = {g.splat(result.first)};
  g[&call] = result;
}

} // namespace falx::lowering::host
