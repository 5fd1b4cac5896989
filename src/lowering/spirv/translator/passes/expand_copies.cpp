#include "lowering/spirv/translator/passes/expand_copies.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::lowering::spirv {
namespace {

/// Up to this many pieces are moved without a loop, which lets the variables on either side live in registers.
constexpr std::uint64_t most_pieces = 32;

class expansion {
public:
  explicit expansion(llvm::MemIntrinsic& call)
      : m_out(&call), m_call(call), m_transfer(llvm::dyn_cast<llvm::MemTransferInst>(&call)),
        m_length(m_out.CreateZExt(call.getLength(), m_out.getInt64Ty())) {}

  void run() {
    std::uint64_t unit = std::min<std::uint64_t>(m_call.getDestAlign().valueOrOne().value(), 8);
    if (m_transfer != nullptr) unit = std::min(unit, m_transfer->getSourceAlign().valueOrOne().value());
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(m_length);
    if (known != nullptr && known->getZExtValue() <= most_pieces * unit) return in_pieces(known->getZExtValue(), unit);
    if (llvm::isa<llvm::MemMoveInst>(m_call)) return overlapping();
    llvm::Value* whole = m_out.CreateAnd(m_length, -unit);
    loop(m_out.CreateLShr(m_length, llvm::Log2_64(unit)),
         [&](llvm::Value* index) { move(m_out.CreateMul(index, m_out.getInt64(unit)), unit); });
    if (unit > 1)
      loop(m_out.CreateSub(m_length, whole), [&](llvm::Value* index) { move(m_out.CreateAdd(whole, index), 1); });
  }

private:
  llvm::Value* read(llvm::Value* offset, std::uint64_t bytes) {
    llvm::Type* type = m_out.getIntNTy(bytes * 8);
    if (m_transfer != nullptr)
      return m_out.CreateAlignedLoad(type, m_out.CreateInBoundsPtrAdd(m_transfer->getRawSource(), offset),
                                     llvm::Align(bytes), m_call.isVolatile());
    return m_out.CreateMul(m_out.CreateZExt(llvm::cast<llvm::MemSetInst>(m_call).getValue(), type),
                           m_out.getInt(llvm::APInt::getSplat(bytes * 8, llvm::APInt(8, 1))));
  }

  void write(llvm::Value* offset, llvm::Value* value) {
    m_out.CreateAlignedStore(value, m_out.CreateInBoundsPtrAdd(m_call.getRawDest(), offset),
                             llvm::Align(value->getType()->getIntegerBitWidth() / 8), m_call.isVolatile());
  }

  void move(llvm::Value* offset, std::uint64_t bytes) { write(offset, read(offset, bytes)); }

  /// Reads all before it writes any, so the two sides may overlap.
  void in_pieces(std::uint64_t length, std::uint64_t unit) {
    llvm::SmallVector<std::pair<llvm::Value*, llvm::Value*>> pieces;
    for (std::uint64_t at = 0; at < length; at += unit) {
      while (unit > length - at) unit /= 2;
      pieces.emplace_back(m_out.getInt64(at), read(m_out.getInt64(at), unit));
    }
    for (const auto [offset, value] : pieces) write(offset, value);
  }

  void overlapping() {
    llvm::Value* forwards = m_out.CreateICmpULT(m_call.getRawDest(), m_transfer->getRawSource());
    llvm::Value* last = m_out.CreateSub(m_length, m_out.getInt64(1));
    loop(m_length,
         [&](llvm::Value* index) { move(m_out.CreateSelect(forwards, index, m_out.CreateSub(last, index)), 1); });
  }

  void loop(llvm::Value* count, llvm::function_ref<void(llvm::Value*)> body) {
    if (count == m_out.getInt64(0)) return;
    llvm::Instruction* guarded = llvm::SplitBlockAndInsertIfThen(m_out.CreateIsNotNull(count), &m_call, false);
    const auto [inside, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
    m_out.SetInsertPoint(inside);
    body(index);
    m_out.SetInsertPoint(&m_call);
  }

  builder m_out;
  llvm::MemIntrinsic& m_call;
  llvm::MemTransferInst* m_transfer; ///< Null for a fill.
  llvm::Value* m_length;
};

} // namespace

void expand_copies(llvm::Function& function) {
  for (llvm::MemIntrinsic* call : instructions_of<llvm::MemIntrinsic>(function)) {
    expansion(*call).run();
    call->eraseFromParent();
  }
}

} // namespace falx::lowering::spirv
