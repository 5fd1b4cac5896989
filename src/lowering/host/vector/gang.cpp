#include "lowering/host/vector/gang.hpp"

#include "lowering/analysis/aggregates.hpp"
#include "support/check.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::lowering::host {
namespace {

bool is_scalar(Type* type) { return !type->isVectorTy() && !type->isAggregateType(); }

/// Whether a vector of these lies in memory as an array of them does.
bool packs_as_array(Type* element, const llvm::DataLayout& layout) {
  return layout.getTypeSizeInBits(element) == layout.getTypeAllocSizeInBits(element);
}

} // namespace

llvm::SmallVector<leaf, 4> leaves_of(Type* type, const llvm::DataLayout& layout) {
  if (type->isVoidTy()) return {};
  if (is_scalar(type)) return {{type, 0}};
  llvm::SmallVector<leaf, 4> leaves;
  for (unsigned index = 0; index < member_count(type); ++index) {
    Type* member = member_type(type, index);
    auto* structure = llvm::dyn_cast<llvm::StructType>(type);
    const std::uint64_t offset = structure != nullptr ? layout.getStructLayout(structure)->getElementOffset(index)
                                                      : layout.getTypeAllocSize(member) * index;
    for (const leaf& inner : leaves_of(member, layout))
      leaves.push_back({inner.type, inner.offset + static_cast<std::int64_t>(offset)});
  }
  return leaves;
}

Value* gang::first(Value* original) const {
  return llvm::isa<Instruction>(original) || m_values.contains(original) ? m_values.lookup(original).first : original;
}

builder::values gang::parts(Value* original) {
  const shape value_shape = known.of(original);
  if (!value_shape.exact()) return m_values[original].parts;
  Value* base = first(original);
  if (value_shape.stride == 0) {
    values scalars = split(base);
    for (Value*& scalar : scalars) scalar = splat(scalar);
    return scalars;
  }
  if (base->getType()->isPointerTy()) return {CreatePtrAdd(base, steps(getInt32Ty(), value_shape.stride))};
  return {stepping(base, value_shape.stride)};
}

llvm::Constant* gang::steps(Type* element, std::int64_t stride) const {
  llvm::SmallVector<llvm::Constant*, 32> elements;
  for (std::int64_t lane = 0; lane < width; ++lane) {
    const llvm::APInt step(element->getScalarSizeInBits(), lane * stride, /*isSigned=*/true, /*implicitTrunc=*/true);
    elements.push_back(llvm::ConstantInt::get(element, step));
  }
  return llvm::ConstantVector::get(elements);
}

Instruction* gang::copy_for_first(const Instruction& original) {
  Instruction* copy = original.clone();
  bool all_uniform = true;
  for (llvm::Use& operand : copy->operands()) {
    all_uniform &= known.of(operand).uniform();
    operand.set(first(operand));
  }
  if (!all_uniform) copy->dropPoisonGeneratingAnnotations();
  if (!all_uniform || may_be_empty) copy->dropUBImplyingAttrsAndMetadata();
  return Insert(copy);
}

Value* gang::interleave(llvm::ArrayRef<Value*> vectors) {
  if (vectors.size() == 1) return vectors.front();
  return CreateShuffleVector(llvm::concatenateVectors(*this, vectors),
                             llvm::createInterleaveMask(width, vectors.size()));
}

Value* gang::deinterleave(Value* interleaved, unsigned index) {
  const unsigned factor = member_count(interleaved->getType()) / width;
  return factor == 1 ? interleaved : CreateShuffleVector(interleaved, llvm::createStrideMask(index, factor, width));
}

builder::values gang::split(Value* whole) {
  Type* type = whole->getType();
  if (type->isVoidTy()) return {};
  if (is_scalar(type)) return {whole};
  values scalars;
  for (unsigned index = 0; index < member_count(type); ++index)
    scalars.append(split(type->isVectorTy() ? CreateExtractElement(whole, index) : CreateExtractValue(whole, index)));
  return scalars;
}

/// Builds a value of the type from scalars, which it removes from the front of `scalars`.
Value* gang::assemble(Type* type, llvm::ArrayRef<Value*>& scalars) {
  if (is_scalar(type)) return scalars.consume_front();
  Value* whole = llvm::PoisonValue::get(type);
  for (unsigned index = 0; index < member_count(type); ++index) {
    Value* member = assemble(member_type(type, index), scalars);
    whole = type->isVectorTy() ? CreateInsertElement(whole, member, index) : CreateInsertValue(whole, member, index);
  }
  return whole;
}

builder::values gang::each_lane(llvm::ArrayRef<Value*> inputs,
                                llvm::function_ref<values(llvm::ArrayRef<Value*>)> code) {
  FALX_CHECK(!may_be_empty);
  ++costs.lane_by_lane;
  llvm::SmallVector<llvm::AllocaInst*> given;
  for (Value* input : inputs) set(given.emplace_back(variable(input->getType(), "given")), input);
  llvm::SmallVector<llvm::AllocaInst*> results;
  llvm::AllocaInst* left = variable(getIntNTy(width), "lanes_left");
  set(left, bits(mask));
  repeat([&] {
    Value* remaining = get(left);
    Value* lane = CreateZExt(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, remaining, getTrue()), getInt64Ty());
    values scalars;
    for (llvm::AllocaInst* input : given) {
      Type* element = input->getAllocatedType()->getScalarType();
      scalars.push_back(packs_as_array(element, layout) ? CreateLoad(element, CreateGEP(element, input, lane))
                                                        : CreateExtractElement(get(input), safe_index(lane)));
    }
    for (Value* result : code(scalars)) {
      llvm::AllocaInst* output = results.emplace_back(variable(wide(result->getType()), "results"));
      if (packs_as_array(result->getType(), layout))
        CreateStore(result, CreateGEP(result->getType(), output, lane));
      else
        set(output, CreateInsertElement(get(output), result, safe_index(lane)));
    }
    remaining = CreateAnd(remaining, CreateSub(remaining, getIntN(width, 1)));
    set(left, remaining);
    return CreateIsNotNull(remaining);
  });
  values vectors;
  for (llvm::AllocaInst* output : results) vectors.push_back(get(output));
  return vectors;
}

builder::values gang::replicate(Instruction& original) {
  values inputs;
  for (Value* operand : original.operands())
    if (!known.of(operand).uniform()) inputs.append(parts(operand));
  return each_lane(inputs, [&](llvm::ArrayRef<Value*> scalars) {
    Instruction* copy = original.clone();
    for (llvm::Use& operand : copy->operands())
      operand.set(known.of(operand).uniform() ? first(operand) : assemble(operand->getType(), scalars));
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(copy)) call->setTailCall(false);
    return split(Insert(copy));
  });
}

} // namespace falx::lowering::host
