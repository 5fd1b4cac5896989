#include "lowering/spirv/translator/passes/scalarise.hpp"

#include "lowering/analysis/aggregates.hpp"
#include "lowering/spirv/translator/common/splitter.hpp"

namespace falx::lowering::spirv {
namespace {

using llvm::Value;

class scalariser final : public splitter {
public:
  using splitter::splitter;

private:
  struct leaf {
    llvm::Type* type;
    std::uint64_t offset;
  };

  bool is_split(llvm::Type* type) const override { return type->isVectorTy() || type->isAggregateType(); }

  void add_leaves(llvm::Type* type, std::uint64_t offset, llvm::SmallVector<leaf>& found) const {
    if (!is_split(type)) return found.push_back({type, offset});
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0; i < member_count(type); ++i) {
      llvm::Type* member = member_type(type, i);
      add_leaves(member,
                 offset + (record ? m_layout.getStructLayout(record)->getElementOffset(i)
                                  : i * m_layout.getTypeAllocSize(member)),
                 found);
    }
  }

  llvm::SmallVector<leaf> leaves_of(llvm::Type* type) const {
    llvm::SmallVector<leaf> found;
    add_leaves(type, 0, found);
    return found;
  }

  parts split_constant(llvm::Constant& constant) override {
    parts result;
    for (unsigned i = 0; i < member_count(constant.getType()); ++i) {
      llvm::Constant* member = constant.getAggregateElement(i);
      if (member == nullptr) throw refusal("it has a constant expression of the type " + text_of(*constant.getType()));
      llvm::append_range(result, parts_of(member));
    }
    return result;
  }

  parts rewrite(llvm::Instruction& instruction) override {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return access(instruction);
    if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction)) return reinterpret(*cast);
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) return permute(*shuffle);
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
      const parts whole = parts_of(extract->getAggregateOperand());
      const std::size_t first = position_of(extract->getAggregateOperand()->getType(), extract->getIndices());
      return parts(llvm::ArrayRef(whole).slice(first, leaves_of(extract->getType()).size()));
    }
    if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
      parts whole = parts_of(insert->getAggregateOperand());
      llvm::copy(parts_of(insert->getInsertedValueOperand()),
                 whole.begin() + position_of(insert->getType(), insert->getIndices()));
      return whole;
    }
    if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      const parts lanes = parts_of(instruction.getOperand(0));
      Value* result = lanes.front();
      for (unsigned i = 1; i < lanes.size(); ++i) result = if_lane(instruction.getOperand(1), i, lanes[i], result);
      return {result};
    }
    if (llvm::isa<llvm::InsertElementInst>(instruction)) {
      parts lanes = parts_of(instruction.getOperand(0));
      for (auto [i, lane] : llvm::enumerate(lanes))
        lane = if_lane(instruction.getOperand(2), i, instruction.getOperand(1), lane);
      return lanes;
    }
    return lane_by_lane(instruction);
  }

  std::size_t position_of(llvm::Type* type, llvm::ArrayRef<unsigned> path) const {
    std::size_t position = 0;
    for (const unsigned index : path) {
      for (unsigned i = 0; i < index; ++i) position += leaves_of(member_type(type, i)).size();
      type = member_type(type, index);
    }
    return position;
  }

  Value* if_lane(Value* index, unsigned lane, Value* yes, Value* no) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) return known->equalsInt(lane) ? yes : no;
    return m_out.CreateSelect(m_out.CreateICmpEQ(m_out.CreateZExt(index, m_out.getInt64Ty()), m_out.getInt64(lane)),
                              yes, no);
  }

  parts access(llvm::Instruction& instruction) {
    llvm::Type* type = llvm::getLoadStoreType(&instruction);
    if (type->isVectorTy() &&
        m_layout.getTypeAllocSizeInBits(type->getScalarType()) != m_layout.getTypeSizeInBits(type->getScalarType()))
      refuse(instruction);
    const bool loads = llvm::isa<llvm::LoadInst>(instruction);
    parts values = loads ? parts() : parts_of(instruction.getOperand(0));
    for (const auto [index, one] : llvm::enumerate(leaves_of(type))) {
      Value* place =
          m_out.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&instruction), m_out.getInt64(one.offset));
      const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&instruction), one.offset);
      if (loads)
        values.push_back(m_out.CreateAlignedLoad(one.type, place, alignment, instruction.isVolatile()));
      else if (!llvm::isa<llvm::UndefValue>(values[index]))
        m_out.CreateAlignedStore(values[index], place, alignment, instruction.isVolatile());
    }
    return values;
  }

  /// Builds each new element from the old elements that overlap it.
  parts reinterpret(llvm::BitCastInst& cast) {
    const parts lanes = parts_of(cast.getOperand(0));
    const unsigned from = cast.getSrcTy()->getScalarSizeInBits();
    const unsigned to = cast.getDestTy()->getScalarSizeInBits();
    if (from == 0 || to == 0) refuse(cast);
    parts result;
    for (unsigned start = 0; start < from * lanes.size(); start += to) {
      Value* bits = nullptr;
      for (unsigned lane = start / from; lane * from < start + to; ++lane) {
        // An element that is undefined must not make its neighbours so.
        Value* piece = m_out.CreateBitCast(llvm::isa<llvm::UndefValue>(lanes[lane])
                                               ? llvm::Constant::getNullValue(lanes[lane]->getType())
                                               : lanes[lane],
                                           m_out.getIntNTy(from));
        if (lane * from < start) piece = m_out.CreateLShr(piece, start - lane * from);
        piece = m_out.CreateZExtOrTrunc(piece, m_out.getIntNTy(to));
        if (lane * from > start) piece = m_out.CreateShl(piece, lane * from - start);
        bits = bits != nullptr ? m_out.CreateOr(bits, piece) : piece;
      }
      result.push_back(m_out.CreateBitCast(bits, cast.getDestTy()->getScalarType()));
    }
    return result;
  }

  parts permute(llvm::ShuffleVectorInst& shuffle) {
    parts lanes = parts_of(shuffle.getOperand(0));
    llvm::append_range(lanes, parts_of(shuffle.getOperand(1)));
    parts result;
    for (const int lane : shuffle.getShuffleMask())
      result.push_back(lane < 0 ? llvm::PoisonValue::get(lanes[0]->getType()) : lanes[lane]);
    return result;
  }

  parts lane_by_lane(llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (!instruction.getType()->isVectorTy() ||
        (call != nullptr && (call->getIntrinsicID() == 0 || call->mayReadOrWriteMemory())))
      refuse(instruction);
    llvm::Type* type = instruction.getType()->getScalarType();
    parts result;
    for (unsigned lane = 0; lane < member_count(instruction.getType()); ++lane) {
      parts operands;
      for (Value* operand : instruction.operand_values())
        operands.push_back(operand->getType()->isVectorTy() ? parts_of(operand)[lane] : operand);
      if (call != nullptr) {
        result.push_back(m_out.CreateIntrinsic(type, call->getIntrinsicID(), llvm::ArrayRef(operands).drop_back()));
        continue;
      }
      llvm::Instruction* copy = instruction.clone();
      copy->mutateType(type);
      for (auto [use, operand] : llvm::zip(copy->operands(), operands)) use = operand;
      result.push_back(m_out.Insert(copy));
    }
    return result;
  }
};

} // namespace

void scalarise(llvm::Function& function) { scalariser(function).run(); }

} // namespace falx::lowering::spirv
