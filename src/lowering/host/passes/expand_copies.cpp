#include "lowering/host/passes/expand_copies.hpp"

namespace falx::lowering::host {
namespace {

using llvm::MemIntrinsic;

constexpr std::uint64_t short_transfer_bytes = 64;

/// Emits the part of a copy or fill that covers one value of the type, at an offset.
void emit_piece(builder& b, MemIntrinsic& transfer, Type* type, Value* offset, llvm::Align most) {
  Value* data = nullptr;
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer)) {
    data = b.CreateAlignedLoad(type, b.CreatePtrAdd(copy->getRawSource(), offset),
                               std::min(most, copy->getSourceAlign().valueOrOne()));
  } else {
    const unsigned bytes = type->getPrimitiveSizeInBits() / 8;
    data = b.CreateBitCast(b.CreateVectorSplat(bytes, llvm::cast<llvm::MemSetInst>(transfer).getValue()), type);
  }
  b.CreateAlignedStore(data, b.CreatePtrAdd(transfer.getRawDest(), offset),
                       std::min(most, transfer.getDestAlign().valueOrOne()));
}

} // namespace

void expand_short_copies(Function& body) {
  for (MemIntrinsic* transfer : instructions_of<MemIntrinsic>(body)) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(transfer->getLength());
    if (length == nullptr || length->isZero() || length->getZExtValue() > short_transfer_bytes ||
        transfer->isVolatile())
      continue;
    builder b(transfer);
    const std::uint64_t piece = llvm::MinAlign(length->getZExtValue(), 4);
    Type* type = llvm::FixedVectorType::get(b.getIntNTy(8 * piece), length->getZExtValue() / piece);
    emit_piece(b, *transfer, type, b.getInt64(0), llvm::Align(short_transfer_bytes));
    transfer->eraseFromParent();
  }
}

void expand_copy_as_loop(MemIntrinsic& transfer, std::uint64_t step) {
  BasicBlock* before = transfer.getParent();
  BasicBlock* after = before->splitBasicBlock(&transfer);
  before->getTerminator()->eraseFromParent();
  builder b(before);
  b.SetCurrentDebugLocation(transfer.getDebugLoc());
  Value* length = b.CreateZExt(transfer.getLength(), b.getInt64Ty());
  b.when(b.CreateIsNotNull(length), [&] {
    b.count(b.getInt64(0), length, step,
            [&](Value* offset) { emit_piece(b, transfer, b.getIntNTy(8 * step), offset, llvm::Align(step)); });
  });
  b.CreateBr(after);
  transfer.eraseFromParent();
}

} // namespace falx::lowering::host
