#include "lowering/ptx/copies.hpp"

#include "lowering/editing.hpp"
#include "lowering/ptx/common.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::lowering::ptx {
namespace {

constexpr std::uint64_t widest_access = 16;
/// Longer copies would need too many registers. The back end makes loops of them.
constexpr std::uint64_t most_pieces = 32;
constexpr std::uint64_t most_bytes = 256;

void widen(llvm::MemIntrinsic& transfer, std::uint64_t bytes) {
  const auto alignment_of = [&](llvm::Value* pointer, llvm::MaybeAlign stated) {
    return std::max(stated.valueOrOne(), llvm::getKnownAlignment(pointer, transfer.getDataLayout())).value();
  };
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&transfer);
  std::uint64_t widest = std::min(widest_access, alignment_of(transfer.getDest(), transfer.getDestAlign()));
  if (copy != nullptr) widest = std::min(widest, alignment_of(copy->getSource(), copy->getSourceAlign()));
  if (bytes > widest * most_pieces) return;

  builder out(&transfer);
  const auto annotate = [&](llvm::Instruction* access) {
    access->copyMetadata(transfer, {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias});
    return access;
  };
  const auto at = [&](llvm::Value* start, std::uint64_t offset) {
    return out.CreateInBoundsPtrAdd(start, out.getInt64(offset));
  };
  llvm::SmallVector<std::tuple<std::uint64_t, llvm::Align, llvm::Value*>> pieces;
  for (std::uint64_t offset = 0; offset < bytes;) {
    const std::uint64_t size = std::min(widest, std::bit_floor(bytes - offset));
    llvm::Type* word = out.getIntNTy(8 * std::min<std::uint64_t>(size, 4));
    llvm::Type* type = size <= 4 ? word : llvm::FixedVectorType::get(word, size / 4);
    llvm::Value* value = nullptr;
    if (copy != nullptr) {
      value = annotate(out.CreateAlignedLoad(type, at(copy->getSource(), offset), llvm::Align(size)));
    } else {
      llvm::Value* byte = out.CreateZExt(llvm::cast<llvm::MemSetInst>(transfer).getValue(), word);
      value = out.CreateMul(byte, out.getInt(llvm::APInt::getSplat(word->getIntegerBitWidth(), {8, 1})));
      if (size > 4) value = out.CreateVectorSplat(size / 4, value);
    }
    pieces.emplace_back(offset, llvm::Align(size), value);
    offset += size;
  }
  for (const auto& [offset, alignment, value] : pieces)
    annotate(out.CreateAlignedStore(value, at(transfer.getDest(), offset), alignment));
  transfer.eraseFromParent();
}

} // namespace

void widen_copies(llvm::Function& function) {
  for (llvm::AllocaInst* variable : instructions_of<llvm::AllocaInst>(function))
    variable->setAlignment(std::max(variable->getAlign(), llvm::Align(widest_access)));
  for (llvm::MemIntrinsic* transfer : instructions_of<llvm::MemIntrinsic>(function))
    if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(transfer->getLength()))
      if (!transfer->isVolatile() && length->getZExtValue() <= most_bytes) widen(*transfer, length->getZExtValue());
}

} // namespace falx::lowering::ptx
