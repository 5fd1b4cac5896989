#include "lowering/host/passes/interleave_arrays.hpp"

#include "lowering/host/common/body.hpp"
#include "lowering/host/passes/expand_copies.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace falx::lowering::host {
namespace {

using llvm::AllocaInst;
using llvm::MemIntrinsic;

/// All uses of one alloca.
struct variable_uses {
  llvm::SetVector<Instruction*> pointers; ///< Each comes after the pointer that it is derived from.
  llvm::SetVector<Instruction*> accesses;
  llvm::SetVector<MemIntrinsic*> transfers;
  llvm::SetVector<Instruction*> comparisons;
  std::uint64_t granule = 8; ///< Every access consists of aligned pieces of this size.

  void need(std::uint64_t bytes) { granule = llvm::MinAlign(granule, bytes); }

  bool add(const llvm::Use& use) {
    auto* user = llvm::cast<Instruction>(use.getUser());
    const llvm::DataLayout& layout = user->getDataLayout();
    if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user)) {
      pointers.insert(user);
      return user->getType()->isPointerTy();
    }
    if (llvm::isa<llvm::ICmpInst>(user)) {
      comparisons.insert(user);
      return true;
    }
    if (auto* transfer = llvm::dyn_cast<MemIntrinsic>(user)) {
      transfers.insert(transfer);
      need(transfer->getParamAlign(use.getOperandNo()).valueOrOne().value());
      need(1U << std::min(3U, llvm::computeKnownBits(transfer->getLength(), layout).countMinTrailingZeros()));
      return llvm::isa<llvm::MemCpyInst, llvm::MemSetInst>(transfer);
    }
    if (!llvm::isa<llvm::LoadInst>(user) && !(llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1))
      return false;
    Type* type = llvm::getLoadStoreType(user);
    if (type->isAggregateType() || layout.getTypeSizeInBits(type->getScalarType()) % 8 != 0) return false;
    accesses.insert(user);
    need(layout.getTypeStoreSize(type->getScalarType()));
    need(llvm::getLoadStoreAlignment(user).value());
    return !user->isAtomic() && !(type->isVectorTy() && type->isPtrOrPtrVectorTy());
  }

  /// Whether all pointers that this instruction merges or compares point into the alloca.
  bool stays_within(const Instruction* user) const {
    return llvm::all_of(user->operands(), [&](Value* operand) {
      return !operand->getType()->isPointerTy() || pointers.contains(llvm::dyn_cast<Instruction>(operand));
    });
  }
};

std::optional<variable_uses> uses_of(AllocaInst& variable) {
  variable_uses found;
  found.need(variable.getAlign().value());
  found.pointers.insert(&variable);
  for (unsigned next = 0; next < found.pointers.size(); ++next)
    for (const llvm::Use& use : found.pointers[next]->uses())
      if (!found.add(use)) return std::nullopt;
  const auto stays = [&](const Instruction* user) { return found.stays_within(user); };
  if (!llvm::all_of(found.pointers, stays) || !llvm::all_of(found.comparisons, stays)) return std::nullopt;
  return found;
}

/// Each pointer's distance from the variable's start.
llvm::DenseMap<Value*, Value*> offsets_of(const variable_uses& uses) {
  llvm::DenseMap<Value*, Value*> offsets;
  for (Instruction* pointer : uses.pointers) {
    builder b(pointer);
    Value* offset = b.getInt64(0);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(pointer))
      offset = b.CreatePHI(b.getInt64Ty(), phi->getNumIncomingValues());
    else if (llvm::isa<llvm::SelectInst>(pointer))
      offset = b.Insert(llvm::SelectInst::Create(pointer->getOperand(0), offset, offset));
    else if (llvm::isa<llvm::GetElementPtrInst>(pointer))
      offset = b.CreateAdd(offsets[pointer->getOperand(0)], llvm::emitGEPOffset(&b, pointer->getDataLayout(), pointer));
    offsets[pointer] = offset;
  }
  for (Instruction* pointer : uses.pointers) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(pointer))
      for (const llvm::Use& incoming : phi->incoming_values())
        llvm::cast<llvm::PHINode>(offsets[phi])->addIncoming(offsets[incoming], phi->getIncomingBlock(incoming));
    else if (llvm::isa<llvm::SelectInst>(pointer))
      for (const unsigned arm : {1, 2})
        llvm::cast<Instruction>(offsets[pointer])->setOperand(arm, offsets[pointer->getOperand(arm)]);
  }
  return offsets;
}

void redirect(Instruction& access, AllocaInst& memory, Value* offset, std::uint64_t granule, unsigned width) {
  builder b(&access);
  Type* type = llvm::getLoadStoreType(&access);
  const auto count = static_cast<unsigned>(access.getDataLayout().getTypeStoreSize(type) / granule);
  Value* lane = b.CreateZExt(access.getFunction()->getArg(parameter::sub_group_lane), b.getInt64Ty());
  Value* start = b.CreatePtrAdd(
      &memory, b.CreateAdd(b.CreateMul(offset, b.getInt64(width)), b.CreateMul(lane, b.getInt64(granule))));
  const auto piece_address = [&](unsigned index) { return b.add_bytes(start, index * granule * width); };
  const llvm::Align alignment(granule);
  Type* plain = type->isPointerTy() ? b.getInt64Ty() : type;
  auto* pieces = llvm::FixedVectorType::get(b.getIntNTy(8 * granule), count);
  if (llvm::isa<llvm::StoreInst>(access)) {
    Value* data = access.getOperand(0);
    if (count != 1) data = b.CreateBitCast(b.CreateBitOrPointerCast(data, plain), pieces);
    for (unsigned index = 0; index < count; ++index)
      b.CreateAlignedStore(count == 1 ? data : b.CreateExtractElement(data, index), piece_address(index), alignment);
    access.eraseFromParent();
  } else if (count == 1) {
    replace(access, b.CreateAlignedLoad(type, start, alignment));
  } else {
    Value* data = llvm::PoisonValue::get(pieces);
    for (unsigned index = 0; index < count; ++index)
      data = b.CreateInsertElement(data, b.CreateAlignedLoad(pieces->getElementType(), piece_address(index), alignment),
                                   index);
    replace(access, b.CreateBitOrPointerCast(b.CreateBitCast(data, plain), type));
  }
}

void interleave(AllocaInst& variable, unsigned width) {
  auto uses = uses_of(variable);
  if (!uses) return;
  for (MemIntrinsic* transfer : uses->transfers) expand_copy_as_loop(*transfer, uses->granule);
  uses = uses_of(variable);

  builder b(&variable);
  const std::uint64_t bytes = llvm::alignTo(*variable.getAllocationSize(variable.getDataLayout()), uses->granule);
  AllocaInst* memory = b.CreateAlloca(llvm::ArrayType::get(b.getInt8Ty(), bytes * width), nullptr, variable.getName());
  memory->setAlignment(llvm::Align(64));
  memory->setMetadata(interleaved_mark, llvm::MDNode::get(b.getContext(), {}));

  const auto offsets = offsets_of(*uses);
  for (Instruction* access : uses->accesses)
    redirect(*access, *memory, offsets.lookup(llvm::getLoadStorePointerOperand(access)), uses->granule, width);
  for (Instruction* user : uses->comparisons) {
    b.SetInsertPoint(user);
    replace(*user, b.CreateICmp(llvm::cast<llvm::ICmpInst>(user)->getSignedPredicate(),
                                offsets.lookup(user->getOperand(0)), offsets.lookup(user->getOperand(1))));
  }
  for (Instruction* pointer : uses->pointers) replace(*pointer, llvm::PoisonValue::get(pointer->getType()));
}

} // namespace

void interleave_private_arrays(Function& body, unsigned width, pass_runner& passes) {
  if (instructions_of<AllocaInst>(body).empty()) return;
  for (auto* marker : instructions_of<llvm::LifetimeIntrinsic>(body)) marker->eraseFromParent();
  for (AllocaInst* variable : instructions_of<AllocaInst>(body)) interleave(*variable, width);
  passes.run(body, "instsimplify,early-cse");
}

} // namespace falx::lowering::host
