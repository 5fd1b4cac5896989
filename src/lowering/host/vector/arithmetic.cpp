#include "lowering/host/vector/gang.hpp"

namespace falx::lowering::host {
namespace {

using values = builder::values;

/// Applies `make` to the operands' parts, leaf by leaf.
values leafwise(gang& g, Instruction& original, llvm::function_ref<Value*(llvm::ArrayRef<Value*>)> make) {
  llvm::SmallVector<values, 3> operands;
  for (Value* operand : original.operands()) operands.push_back(g.parts(operand));
  values results;
  for (unsigned index = 0; index < operands.front().size(); ++index) {
    values scalars;
    for (const values& operand : operands) scalars.push_back(operand[index]);
    Value* result = results.emplace_back(make(scalars));
    auto* made = llvm::dyn_cast<Instruction>(result);
    if (made != nullptr && made->getOpcode() == original.getOpcode() && !llvm::is_contained(scalars, result))
      made->copyIRFlags(&original);
  }
  return results;
}

values selection(gang& g, llvm::SelectInst& original) {
  const bool one_condition = !original.getCondition()->getType()->isVectorTy();
  const values conditions =
      one_condition ? values{g.uniform_or_lanes(original.getCondition())} : g.parts(original.getCondition());
  const values taken = g.parts(original.getTrueValue());
  values results = g.parts(original.getFalseValue());
  const llvm::FMFSource flags(llvm::isa<llvm::FPMathOperator>(original) ? &original : nullptr);
  for (unsigned index = 0; index < results.size(); ++index)
    results[index] = g.CreateSelectFMF(conditions[one_condition ? 0 : index], taken[index], results[index], flags);
  return results;
}

/// Widens a bit cast that changes the number of leaves.
values regroup(gang& g, Instruction& original) {
  const auto leaves = leaves_of(original.getType(), g.layout);
  Value* all = g.CreateBitCast(g.interleave(g.parts(original.getOperand(0))),
                               llvm::FixedVectorType::get(leaves.front().type, g.width * leaves.size()));
  values results;
  for (unsigned index = 0; index < leaves.size(); ++index) results.push_back(g.deinterleave(all, index));
  return results;
}

values shuffle(gang& g, llvm::ShuffleVectorInst& original) {
  values sources = g.parts(original.getOperand(0));
  sources.append(g.parts(original.getOperand(1)));
  values results;
  for (const int index : original.getShuffleMask())
    results.push_back(index < 0 ? llvm::PoisonValue::get(sources.front()->getType()) : sources[index]);
  return results;
}

/// Selects `then` in the lanes where the element's index is `wanted`, and `otherwise` in the rest.
Value* if_index(gang& g, Value* index, unsigned wanted, Value* then, Value* otherwise) {
  if (!llvm::isUIntN(index->getType()->getIntegerBitWidth(), wanted)) return otherwise;
  Value* given = g.uniform_or_lanes(index);
  Value* matches = g.CreateICmpEQ(given, llvm::ConstantInt::get(given->getType(), wanted));
  return matches == g.getTrue() ? then : matches == g.getFalse() ? otherwise : g.CreateSelect(matches, then, otherwise);
}

values extract_element(gang& g, Instruction& original) {
  const values elements = g.parts(original.getOperand(0));
  Value* result = elements.front();
  for (unsigned index = 1; index < elements.size(); ++index)
    result = if_index(g, original.getOperand(1), index, elements[index], result);
  return {result};
}

values insert_element(gang& g, Instruction& original) {
  values elements = g.parts(original.getOperand(0));
  Value* inserted = g.lanes(original.getOperand(1));
  for (unsigned index = 0; index < elements.size(); ++index)
    elements[index] = if_index(g, original.getOperand(2), index, inserted, elements[index]);
  return elements;
}

/// How many leaves come before the member at this path.
unsigned leaves_before(gang& g, Type* aggregate, llvm::ArrayRef<unsigned> path) {
  unsigned count = 0;
  for (const unsigned index : path) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      count += leaves_of(llvm::ExtractValueInst::getIndexedType(aggregate, earlier), g.layout).size();
    aggregate = llvm::ExtractValueInst::getIndexedType(aggregate, index);
  }
  return count;
}

values address(gang& g, llvm::GetElementPtrInst& original) {
  if (original.getType()->isVectorTy()) return g.replicate(original);
  values indices;
  for (Value* index : original.indices()) indices.push_back(g.uniform_or_lanes(index));
  Value* base = g.uniform_or_lanes(original.getPointerOperand());
  return {g.CreateGEP(original.getSourceElementType(), base, indices, "", original.getNoWrapFlags())};
}

} // namespace

values widen_arithmetic(gang& g, Instruction& original) {
  using operands = llvm::ArrayRef<Value*>;
  if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&original)) {
    if (binary->isIntDivRem() && !binary->getType()->isVectorTy()) return {widen_division(g, *binary)};
    if (binary->isIntDivRem() || binary->getOpcode() == Instruction::FRem) return g.replicate(original);
    return leafwise(g, original, [&](operands x) { return g.CreateBinOp(binary->getOpcode(), x[0], x[1]); });
  }
  if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&original)) {
    if (leaves_of(cast->getSrcTy(), g.layout).size() != leaves_of(cast->getDestTy(), g.layout).size())
      return regroup(g, original);
    Type* type = g.wide(cast->getType()->getScalarType());
    return leafwise(g, original, [&](operands x) { return g.CreateCast(cast->getOpcode(), x[0], type); });
  }
  if (auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&original))
    return leafwise(g, original, [&](operands x) { return g.CreateCmp(comparison->getPredicate(), x[0], x[1]); });
  if (auto* extraction = llvm::dyn_cast<llvm::ExtractValueInst>(&original)) {
    const values all = g.parts(original.getOperand(0));
    return values(operands(all).slice(leaves_before(g, original.getOperand(0)->getType(), extraction->getIndices()),
                                      leaves_of(original.getType(), g.layout).size()));
  }
  if (auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(&original)) {
    values all = g.parts(original.getOperand(0));
    llvm::copy(g.parts(original.getOperand(1)),
               all.begin() + leaves_before(g, original.getType(), insertion->getIndices()));
    return all;
  }
  switch (original.getOpcode()) {
  case Instruction::FNeg: return leafwise(g, original, [&](operands x) { return g.CreateFNeg(x[0]); });
  case Instruction::Freeze: return leafwise(g, original, [&](operands x) { return g.CreateFreeze(x[0]); });
  case Instruction::Select: return selection(g, llvm::cast<llvm::SelectInst>(original));
  case Instruction::GetElementPtr: return address(g, llvm::cast<llvm::GetElementPtrInst>(original));
  case Instruction::ShuffleVector: return shuffle(g, llvm::cast<llvm::ShuffleVectorInst>(original));
  case Instruction::ExtractElement: return extract_element(g, original);
  case Instruction::InsertElement: return insert_element(g, original);
  default: return g.replicate(original);
  }
}

} // namespace falx::lowering::host
