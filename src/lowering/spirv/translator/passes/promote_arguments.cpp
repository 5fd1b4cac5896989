#include "lowering/spirv/translator/passes/promote_arguments.hpp"

#include "lowering/spirv/translator/common/ir.hpp"

namespace falx::lowering::spirv {
namespace {

/// Returns a word whose low bytes are those of the arguments from `offset` on.
llvm::Value* bytes_at(builder& out, llvm::Function& entry, std::uint64_t offset, std::uint64_t count) {
  const std::uint64_t shift = offset % 8 * 8;
  llvm::Value* bits = entry.getArg(offset / 8);
  if (shift != 0) bits = out.CreateLShr(bits, shift);
  if (offset % 8 + count > 8) bits = out.CreateOr(bits, out.CreateShl(entry.getArg(offset / 8 + 1), 64 - shift));
  return bits;
}

} // namespace

void promote_arguments(llvm::Function& entry) {
  const llvm::DataLayout& layout = entry.getDataLayout();
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(entry)) {
    llvm::APInt offset(64, 0);
    llvm::Type* type = load->getType();
    const std::uint64_t bytes = layout.getTypeStoreSize(type);
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true) !=
            entry.getArg(arguments_parameter) ||
        !is_legal_scalar(type) || offset.ugt(image::spirv_word_count * 8 - bytes))
      continue;
    builder out(load);
    llvm::Value* bits = bytes_at(out, entry, offset.getZExtValue(), bytes);
    replace(*load,
            out.CreateBitOrPointerCast(out.CreateTrunc(bits, out.getIntNTy(layout.getTypeSizeInBits(type))), type));
  }
}

} // namespace falx::lowering::spirv
