// AArch64's calling convention passes a structure of up to 16 bytes, such as a pointer and a length, as two integers.
// A pointer that was loaded as an integer has lost its address space and its aliasing, and LLVM never makes such a load
// a pointer's again. But it does cancel a cast to an integer against the cast back, once the call is inlined.

#include "lowering/editing.hpp"
#include "lowering/neutral/steps.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::lowering::neutral {
namespace {

using llvm::Type;
using llvm::Value;

constexpr unsigned word_bytes = 8;

/// The type that a word of the structure is moved in: that of the pointer which starts at the offset, or an integer.
Type* type_of_word(Type* structure, std::uint64_t offset, const llvm::DataLayout& layout) {
  llvm::APInt rest(64, offset);
  Type* inner = structure;
  while (inner->isAggregateType() && layout.getGEPIndexForOffset(inner, rest)) {
  }
  const bool is_pointer = inner == llvm::PointerType::getUnqual(inner->getContext()) && rest.isZero();
  return is_pointer ? inner : Type::getInt64Ty(inner->getContext());
}

/// The types of the two words, if the instruction is a plain load or store of a whole variable that holds a pointer.
std::optional<std::array<Type*, 2>> words_moved_by(llvm::Instruction& access) {
  Value* address = llvm::getLoadStorePointerOperand(&access);
  Type* integer = Type::getInt64Ty(access.getContext());
  if (address == nullptr || access.isVolatile() || llvm::getLoadStoreType(&access) != llvm::ArrayType::get(integer, 2))
    return std::nullopt;
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(address->stripPointerCasts());
  if (variable == nullptr) return std::nullopt;
  const std::array words{type_of_word(variable->getAllocatedType(), 0, access.getDataLayout()),
                         type_of_word(variable->getAllocatedType(), word_bytes, access.getDataLayout())};
  return words != std::array{integer, integer} ? std::optional(words) : std::nullopt;
}

void move_word_by_word(llvm::Instruction& access, const std::array<Type*, 2>& words) {
  llvm::IRBuilder<> out(&access);
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), word_bytes);
  Value* loaded = llvm::PoisonValue::get(llvm::getLoadStoreType(&access));
  for (const unsigned index : {0U, 1U}) {
    Value* address = out.CreateConstInBoundsGEP1_32(out.getInt64Ty(), llvm::getLoadStorePointerOperand(&access), index);
    if (store != nullptr) {
      Value* word = out.CreateExtractValue(store->getValueOperand(), index);
      out.CreateAlignedStore(out.CreateBitOrPointerCast(word, words[index]), address, alignment);
    } else {
      Value* word = out.CreateAlignedLoad(words[index], address, alignment);
      loaded = out.CreateInsertValue(loaded, out.CreateBitOrPointerCast(word, out.getInt64Ty()), index);
    }
  }
  if (store == nullptr) access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

} // namespace

void retype_coerced_pointers(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction* each : instructions_of<llvm::Instruction>(function))
      if (const auto words = words_moved_by(*each)) move_word_by_word(*each, *words);
}

} // namespace falx::lowering::neutral
